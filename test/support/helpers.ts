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

/** Waits for `probe` to give something truthy. The deadline only keeps a broken run from hanging. */
export async function until(what, probe, seconds = 90, pause = 20) {
  for (const deadline = Date.now() + seconds * 1000; Date.now() < deadline; await sleep(pause)) {
    const value = await probe();
    if (value) return value;
  }
  throw new Error(`Gave up waiting for ${what}.`);
}
