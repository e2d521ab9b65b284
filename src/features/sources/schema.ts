import { z } from "zod";
import { all, boolean, dateTime, entity, int, number, shape, string, type TypeOf } from "../../values/entities.ts";
import { CLAIM_STATES, DECIDED_FIELDS, RELIABILITIES, VERDICTS } from "../../values/verdicts.ts";

export const Source = entity(
  "Source",
  "source",
  shape(
    {
      id: int,
      kind: z.enum(["user", "import", "feed", "organization", "event"]),
      name: string,
      live: boolean,
      ...all(dateTime, "firstSeen", "lastSeen"),
      /** Why its word counts, or no longer does. */
      state: z.enum(CLAIM_STATES),
      verdict: z.enum(VERDICTS),
      reliability: z.enum(RELIABILITIES),
      /** The fields of the indicator that show this source's word. */
      decides: z.array(z.enum(DECIDED_FIELDS)),
    },
    { ...all(dateTime, "validFrom", "expires"), rating: number, confidence: int, description: string },
  ),
);
export type Source = TypeOf<typeof Source>;

/** A person's word that outranks the sources. `by` is left out where an older version did not record who it was. */
export const Override = entity(
  "Override",
  "override",
  shape({ field: z.enum(DECIDED_FIELDS), value: z.union([string, number]), time: dateTime }, { by: string }),
);
export type Override = TypeOf<typeof Override>;

/** `lifetime` is a duration such as 30d. */
export const Ageing = entity("Ageing", "ageing", shape({ type: string, lifetime: string }));
export type Ageing = TypeOf<typeof Ageing>;
