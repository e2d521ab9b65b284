import { z } from "zod";
import { CLEARANCES } from "../../values/access.ts";
import { all, boolean, dateTime, entity, int, shape, string, strings, type TypeOf } from "../../values/entities.ts";
import * as imports from "../imports/schema.ts";

export const BlockList = entity(
  "BlockList",
  "list",
  shape(
    {
      id: int,
      ...all(string, "name", "ownerName", "filters", "format"),
      ...all(strings, "types", "tags", "ignoreWarnings", "allowed"),
      ...all(boolean, "carve", "taxii"),
      clearance: z.enum(CLEARANCES),
      ...all(dateTime, "dateAdded", "lastModified"),
    },
    {
      ...all(int, "max", "size"),
      /** Given only to the owner's admins. */
      url: string,
    },
  ),
);
export type BlockList = TypeOf<typeof BlockList>;

/** It has an `id` and a `type` if the value is a stored indicator. */
export const Explanation = entity(
  "Explanation",
  "explanation",
  shape(
    {
      ...all(string, "list", "value"),
      listed: boolean,
      reasons: z.array(shape(all(string, "code", "text"))),
      /** The entries of the list that block the value, although they are not the value itself. */
      coveredBy: z.array(shape({ id: int, ...all(string, "type", "value", "via") })),
      sources: z.array(imports.Source.schema),
    },
    {
      id: int,
      type: string,
      /** What is listed of a block that has parts cut out of it. */
      pieces: strings,
    },
  ),
);
export type Explanation = TypeOf<typeof Explanation>;
