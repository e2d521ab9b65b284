import { DAY, HOUR, MINUTE } from "../../../src/values/time.ts";
import type { Person } from "../api/types.ts";

export const number = (value: number) => value.toLocaleString("en", { maximumFractionDigits: 2 });

export const counted = (count: number, noun: string, plural = `${noun}s`) =>
  `${number(count)} ${count === 1 ? noun : plural}`;

export const capital = (text: string) => text.charAt(0).toUpperCase() + text.slice(1);

export const fullName = ({ userName, firstName, lastName }: Person) => `${firstName} ${lastName}`.trim() || userName;

export function bytes(size: number): string {
  const power = Math.min(3, Math.floor(Math.log2(Math.max(size, 1)) / 10));
  return power === 0 ? counted(size, "byte") : `${(size / 1024 ** power).toFixed(1)} ${"KMG"[power - 1]}B`;
}

/** Times are shown in UTC, as logs and reports have them. */
export const utc = (time: string) => `${new Date(time).toISOString().slice(0, 16).replace("T", " ")} UTC`;

const UNITS = [
  ["day", DAY],
  ["hour", HOUR],
  ["minute", MINUTE],
] as const;
const relative = new Intl.RelativeTimeFormat("en");

/** "3 hours ago" or "in 2 days", and the date for what is more than a month away. */
export function ago(time: string): string {
  const distance = Date.parse(time) - Date.now();
  if (Math.abs(distance) > 30 * DAY) return utc(time).slice(0, 10);
  const [unit, size] = UNITS.find(([, size]) => Math.abs(distance) >= size) ?? [];
  if (!unit) return distance > 5000 ? "in a moment" : "just now";
  return relative.format(Math.round(distance / size), unit);
}

/** One expression of the API's `filters`, or none for an empty value. */
export const filter = (start: string, value: string | number | undefined) =>
  value === undefined || value === "" ? [] : [start + String(value).replaceAll(",", "\\,")];

export const tlpName = (clearance: string) => `TLP:${clearance.toUpperCase()}`;
