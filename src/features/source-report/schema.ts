import { z } from "zod";
import { all, entity, int, number, shape, string, type TypeOf } from "../../values/entities.ts";

/** What one source is worth. Imports and feeds that have the same name are one source. */
export const SourceScore = entity(
  "SourceScore",
  "sourceScore",
  shape({
    name: string,
    ...all(int, "live", "unique", "first", "hits", "uniqueHits", "valuesHit", "falsePositives", "warningListed"),
    /** Null if it never had a value before another source did. */
    medianLeadHours: number.nullable(),
    /** The sources with which it shares the most live values. */
    overlaps: z.array(shape({ name: string, count: int })),
  }),
);
export type SourceScore = TypeOf<typeof SourceScore>;
