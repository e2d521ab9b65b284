// When a job that fails, or that was running when its process died, is tried again, and when it is given up.
// Both counts start again whenever the job gets further than before.
import type { JobRow } from "../../db/tables.ts";
import { messageOf } from "../../values/errors.ts";
import { shorten } from "../../values/text.ts";
import { tuning } from "../storage/tuning.ts";

export const MAX_SETBACKS = 5;

/** How often the process died, by the place that the job had last named. */
export type Crashes = Record<string, number>;

/** A lease that nobody gave back shows one more crash than the row has recorded. */
export function crashesOf({ crashes, place, lease }: Pick<JobRow, "crashes" | "place" | "lease">): Crashes {
  const counts: Crashes = JSON.parse(crashes ?? "{}");
  if (lease !== null) counts[place ?? "start"] = (counts[place ?? "start"] ?? 0) + 1;
  return counts;
}

export const mostAtOnePlace = (crashes: Crashes) => Math.max(0, ...Object.values(crashes));

/**
 * For how long a node must have been up before it starts a job that has crashed this often at one place. A node that
 * dies meanwhile had another reason, and the job is not blamed. The last figure is for recurring jobs, which are never
 * given up.
 */
export const uptimeNeeded = (crashes: number) => ([0, 0, 1, 5, 20][crashes] ?? 300) * tuning.retryUnit;

export const retryDelay = (failures: number) => Math.min(2 ** (failures - 1), 15) * tuning.retryUnit;

export const briefly = (error: unknown) =>
  shorten(messageOf(error).split("\n")[0] ?? "", 200)
    .toWellFormed()
    .replaceAll("\0", "");

export const failedTooOften = (error: unknown) =>
  `The job was given up, since it failed ${MAX_SETBACKS} times without getting further. The server log has the details of its last error: ${briefly(error)}`;

export const CRASHED_TOO_OFTEN = `The job was given up, since the server died ${MAX_SETBACKS} times while the job was at the same place. It may need more memory than the server has. If it has a file, send that in smaller parts.`;
