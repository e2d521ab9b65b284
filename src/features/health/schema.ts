import { z } from "zod";
import { entity, int, shape, string, strings, type TypeOf } from "../../values/entities.ts";

export const HEALTH_CHECKS = [
  "disk",
  "overdueJobs",
  "failingJobs",
  "staleFeeds",
  "staleWarningLists",
  "clock",
] as const;
export type HealthCheck = (typeof HEALTH_CHECKS)[number];

const warning = shape({
  check: z.enum(HEALTH_CHECKS),
  message: string,
  count: int,
  /** The first ten of the things that it is about. */
  examples: strings,
});
export type HealthWarning = z.output<typeof warning>;

export const Health = entity("Health", "health", shape({ warnings: z.array(warning) }));
export type Health = TypeOf<typeof Health>;
