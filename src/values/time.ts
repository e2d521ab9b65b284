/** Milliseconds since 1970. Every date is stored in this form. */
export type Millis = number;
/** Microseconds since 1970. A stamp gives a change its place in its owner's history. */
export type Stamp = number;

export const SECOND = 1000;
export const MINUTE = 60 * SECOND;
export const HOUR = 60 * MINUTE;
export const DAY = 24 * HOUR;

// A "+" that was not escaped in a query arrives as a space.
const ISO_8601 =
  /^(\d{4})-(\d\d?)-(\d\d?)(?:[T ](\d\d?):(\d\d)(?::(\d\d)(?:[.,](\d{1,9}))?)?(?: ?(?:Z|UTC)| ?([-+ ])(\d\d)(?::?(\d\d))?)?)?$/i;

function parseIso(text: string): { seconds: Millis; micros: number } | undefined {
  const match = ISO_8601.exec(text.trim());
  if (!match) return undefined;
  const part = (index: number) => Number(match[index] ?? 0);
  const date = new Date(0);
  date.setUTCFullYear(part(1), part(2) - 1, part(3));
  const isRealDay = date.getUTCMonth() === part(2) - 1 && date.getUTCDate() === part(3);
  if (!isRealDay || part(4) > 23 || part(5) > 59 || part(6) > 60 || part(9) > 23 || part(10) > 59) return undefined;
  const offset = (match[8] === "-" ? -1 : 1) * (part(9) * HOUR + part(10) * MINUTE);
  const seconds = date.getTime() + part(4) * HOUR + part(5) * MINUTE + part(6) * SECOND - offset;
  const year = new Date(seconds).getUTCFullYear();
  if (year < 1 || year > 9999) return undefined;
  return { seconds, micros: Number((match[7] ?? "").padEnd(6, "0").slice(0, 6)) };
}

/** Reads an ISO 8601 date or date-time. One with no zone is UTC. */
export function parseTime(text: string): Millis | undefined {
  const time = parseIso(text);
  return time && time.seconds + Math.floor(time.micros / 1000);
}

/** As `parseTime`, keeping the microseconds. */
export function parseStamp(text: string): Stamp | undefined {
  const time = parseIso(text);
  return time && time.seconds * 1000 + time.micros;
}

export const stampToMillis = (stamp: Stamp): Millis => Math.floor(stamp / 1000);

/** The date to show for a stamp. Stamps stay ahead of a clock that has stepped back, but nothing happens in the future. */
export const dateOfStamp = (stamp: Stamp, now: Millis): Millis => Math.min(stampToMillis(stamp), now);

let lastFormatted = { second: Number.NaN, text: "" };

const twoDigits = (number: number) => (number < 10 ? `0${number}` : number);

/** Several times quicker than `toISOString`, for years of four digits. */
function isoSeconds(date: Date): string {
  const year = date.getUTCFullYear();
  if (!(year >= 1000 && year <= 9999)) return `${date.toISOString().slice(0, 19)}Z`;
  const day = `${year}-${twoDigits(date.getUTCMonth() + 1)}-${twoDigits(date.getUTCDate())}`;
  return `${day}T${twoDigits(date.getUTCHours())}:${twoDigits(date.getUTCMinutes())}:${twoDigits(date.getUTCSeconds())}Z`;
}

/** Formats a time that the server set. It uses whole seconds, because not every client can parse fractions. */
export function formatSeconds(time: Millis): string {
  // The rows of a page mostly share their second.
  const second = Math.floor(time / SECOND);
  if (second !== lastFormatted.second) lastFormatted = { second, text: isoSeconds(new Date(time)) };
  return lastFormatted.text;
}

/** A time that a user gave, with its milliseconds if it had any. */
export const formatTime = (time: Millis) => new Date(time).toISOString().replace(".000Z", "Z");

export const formatDay = (time: Millis) => new Date(time).toISOString().slice(0, 10);

export function formatStamp(stamp: Stamp): string {
  const millis = stampToMillis(stamp);
  return `${new Date(millis).toISOString().slice(0, 23)}${String(stamp - millis * 1000).padStart(3, "0")}Z`;
}

export const startOfDay = (time: Millis): Millis => Math.floor(time / DAY) * DAY;
export const wholeSeconds = (time: Millis): Millis => Math.floor(time / SECOND) * SECOND;

const UNITS = { d: DAY, h: HOUR, m: MINUTE, s: SECOND };

/** Reads a number and a unit, such as `30d`, as milliseconds. */
export function parseDuration(text: string): number | undefined {
  const match = /^(\d{1,5}(?:\.\d{1,3})?) ?([smhd])$/.exec(text.trim().toLowerCase());
  return match ? Math.round(Number(match[1]) * UNITS[match[2] as keyof typeof UNITS]) : undefined;
}

export function formatDuration(duration: number): string {
  const [unit, size] = Object.entries(UNITS).find(([, size]) => duration % size === 0) ?? ["s", SECOND];
  return `${duration / size}${unit}`;
}

export const timeIfSet = (time: Millis | null | undefined) => (typeof time === "number" ? formatTime(time) : undefined);

export const secondsIfSet = (time: Millis | null | undefined) =>
  typeof time === "number" ? formatSeconds(time) : undefined;
