import { z } from "zod";
import { all, entity, int, number, shape, string, strings, type TypeOf } from "../../values/entities.ts";
import { SUPPRESSIONS, VIAS } from "../../values/scanning/hits.ts";
import { VERDICTS } from "../../values/verdicts.ts";

/** An owner whose index a hunt needs. */
export const HuntOwner = entity("HuntOwner", "huntOwner", shape({ id: int, name: string }));
export type HuntOwner = TypeOf<typeof HuntOwner>;

const match = shape(
  {
    via: z.enum(VIAS),
    indicator: shape({ id: int, ...all(string, "type", "summary", "ownerName") }),
    verdict: z.enum(VERDICTS),
    sources: strings,
    groups: strings,
  },
  { rating: number, confidence: int, suppressed: z.enum(SUPPRESSIONS) },
);

export const Confirmation = entity("Confirmation", "confirmation", shape({ value: string, matches: z.array(match) }));
export type Confirmation = TypeOf<typeof Confirmation>;
