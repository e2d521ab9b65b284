import { z } from "zod";
import { all, entity, int, shape, string, type TypeOf } from "../../values/entities.ts";

/** A group, or an indicator, whose name is its summary. */
const end = shape({ id: int, kind: z.enum(["group", "indicator"]), ...all(string, "type", "name") });

/** It reads as a sentence: the source `uses` the target. `securityLabel` is its own marking, if that restricts it. */
export const Relationship = entity(
  "Relationship",
  "relationship",
  shape({ id: int, type: string, source: end, target: end }, { securityLabel: string }),
);
export type Relationship = TypeOf<typeof Relationship>;
