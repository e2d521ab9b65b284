import { RetryLater } from "../../../io/download.ts";
import { HOUR, SECOND } from "../../../values/time.ts";

const FIRST_DELAY = 2 * SECOND;
export const LONGEST_DELAY = HOUR;

/** The wait doubles with each failure in a row. Within the limit, it is never shorter than the receiver asked for. */
export function retryDelay(failures: number, failure: Error): number {
  const asked = failure instanceof RetryLater ? failure.delay : 0;
  return Math.min(LONGEST_DELAY, Math.max(asked, FIRST_DELAY * 2 ** (failures - 1)));
}
