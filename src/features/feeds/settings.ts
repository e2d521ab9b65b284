import type { z } from "zod";
import { allOptional, flag, line, object } from "../../values/fields.ts";
import { HOUR, SECOND } from "../../values/time.ts";
import { requestFields, urlField } from "../downloads/index.ts";
import { importFields } from "../imports/index.ts";

export const DEFAULT_INTERVAL = HOUR;

const feedSettings = { ...requestFields, ...allOptional({ paused: flag }), ...importFields };
export const newFeed = object({ name: line(200), url: urlField, ...feedSettings });
export const feedChanges = object({ ...allOptional({ name: line(200), url: urlField }), ...feedSettings });
export type NewFeed = z.output<typeof newFeed>;
export type FeedChanges = z.output<typeof feedChanges>;

/**
 * How long a claim lasts after a run. A run starts a little after it is due, and takes time. If the expiry were just as
 * long as the interval, the values would drop out just before each renewal, so a margin is added. An expiry that is
 * shorter than the interval is taken to be deliberate.
 */
export function claimLifetime(expires: number | undefined, interval: number): number | undefined {
  if (expires === undefined || expires < interval) return expires;
  return Math.max(expires, interval + Math.min(interval, HOUR) + 10 * SECOND);
}
