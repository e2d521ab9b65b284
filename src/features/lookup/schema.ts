import { z } from "zod";
import { all, boolean, entity, int, number, shape, string, strings, type TypeOf } from "../../values/entities.ts";
import { VERDICTS } from "../../values/verdicts.ts";
import { actors, reports } from "../profiles/schema.ts";

const match = shape(
  {
    id: int,
    ...all(string, "type", "summary", "ownerName"),
    via: z.enum(["exact", "cidr", "parentDomain", "host"]),
    verdict: z.enum(VERDICTS),
  },
  {
    rating: number,
    confidence: int,
    /** Given only with `includeInactive`. */
    active: boolean,
    /** Who and what is behind the indicator: up to ten of each, if there are any. */
    actors,
    reports,
  },
);
export type LookupMatch = z.output<typeof match>;

const known = {
  matches: z.array(match),
  /** The names of the warning lists that hold the value. */
  warnings: strings,
};
const understood = all(string, "type", "summary");

export const Lookup = entity(
  "Lookup",
  "lookup",
  shape(
    /** The value exactly as it was sent. */
    { value: z.unknown(), ...known },
    /** The values in a text that is not one value itself. */
    { ...understood, found: z.array(shape({ value: string, ...known }, understood)) },
  ),
);
export type Lookup = TypeOf<typeof Lookup>;
