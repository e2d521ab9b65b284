import { z } from "zod";
import { all, boolean, entity, int, shape, string, type TypeOf } from "../../values/entities.ts";
import { removedFromLists } from "../../values/terms/list-removals.ts";
import { RELIABILITIES, STATED_VERDICTS } from "../../values/verdicts.ts";

const kind = z.enum(["feed", "warningList"]);

export const CatalogEntry = entity(
  "CatalogEntry",
  "entry",
  shape(
    {
      ...all(string, "name", "description", "publisher", "url", "every", "terms", "termsUrl"),
      kind,
      ...all(boolean, "needsKey", "starter"),
      /** The owner has a feed of this name, or the installation a warning list. */
      added: boolean,
    },
    { reliability: z.enum(RELIABILITIES), verdict: z.enum(STATED_VERDICTS), confidence: int, expires: string },
  ),
);
export type CatalogEntry = TypeOf<typeof CatalogEntry>;

export const CatalogAddition = entity(
  "CatalogAddition",
  "addition",
  shape(
    {
      name: string,
      kind,
      /** `present` means that it was there already. A feed is `paused` if a warning list could not be added before it. */
      status: z.enum(["added", "present", "paused", "failed"]),
    },
    {
      /** How many entries or values it has. */
      count: int,
      failure: string,
      /** The feed's run that was started. */
      runId: int,
      removedFromLists,
    },
  ),
  { removedFromLists },
);
export type CatalogAddition = TypeOf<typeof CatalogAddition>;
