import { randomBytes } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";

export { sleep };
export const enc = encodeURIComponent;
export const range = (length) => Array.from({ length }, (_, index) => index);
export const unique = (prefix) => `${prefix}${randomBytes(4).toString("hex")}`;
export const pluck = (rows, field) => rows.map((row) => row[field]).sort();
export const filters = (text) => `filters=${enc(text)}`;

/** A record of a batch array, with every field that the specification requires. */
export const record = (summary, fields = {}) => ({
  summary,
  type: "Host",
  rating: 3,
  confidence: 50,
  description: "seen",
  ...fields,
});

/**
 * Waits for `probe` to give something truthy. It asks less often as the wait goes on, since asking takes the processor
 * from other tests. The deadline only keeps a broken run from hanging.
 */
export async function until(what, probe, longestPause = 250) {
  const start = performance.now();
  for (let waited = 0; waited < 90_000; waited = performance.now() - start) {
    const value = await probe();
    if (value) return value;
    await sleep(Math.min(20 + waited / 8, longestPause));
  }
  throw new Error(`Gave up waiting for ${what}.`);
}

/** As `until`, for a state that soon passes, such as the middle of a job. */
export const asSoonAs = (what, probe) => until(what, probe, 20);
