// Reads the values of MISP's parameters. Its clients send a number or a flag in any form, and "nothing" in several.
import type { Range } from "../../../core/misp-events/index.ts";
import { readDate } from "../../../formats/reading/dates.ts";
import { isObject, type JsonObject } from "../../../formats/reading/json-values.ts";
import { invalid } from "../../../values/errors.ts";
import { fold, quote } from "../../../values/text.ts";
import { DAY, formatDay, type Millis, parseDuration, SECOND } from "../../../values/time.ts";

/** The body without the wrappers that MISP allows around it, such as `request` and `Event`. */
export function unwrap(body: unknown, ...wrappers: string[]): unknown {
  let inner = body;
  for (const name of ["request", ...wrappers]) {
    if (isObject(inner) && typeof inner[name] === "object" && inner[name] !== null) inner = inner[name];
  }
  return inner;
}

export function fieldsIn(body: unknown, ...wrappers: string[]): JsonObject {
  const inner = unwrap(body, ...wrappers);
  if (isObject(inner)) return inner;
  // PHP writes an empty object as an empty array.
  if (inner === null || (Array.isArray(inner) && inner.length === 0)) return {};
  throw invalid("The body must be a JSON object.");
}

export const isUnset = (value: unknown) =>
  value === undefined ||
  value === null ||
  value === "" ||
  (typeof value === "object" && Object.keys(value).length === 0);

export function readText(name: string, value: unknown): string {
  if (typeof value === "number") return String(value);
  if (typeof value !== "string") throw invalid(`${name} must be text or a number.`);
  if (value.includes("\0")) throw invalid(`${name} holds a NUL character.`);
  return value.toWellFormed();
}

export const optionalText = (name: string, value: unknown) => (isUnset(value) ? undefined : readText(name, value));

const FLAGS = new Map(Object.entries({ 1: true, true: true, 0: false, false: false }));

export function readFlag(name: string, value: unknown): boolean | undefined {
  if (isUnset(value)) return undefined;
  const flag = typeof value === "object" ? undefined : FLAGS.get(String(value).toLowerCase());
  if (flag === undefined) throw invalid(`${name} must be 0 or 1.`);
  return flag;
}

/** A filter on a flag. A list of both values selects everything, as no filter does. */
export function readFlagFilter(name: string, value: unknown): boolean | undefined {
  const flags = new Set([value].flat().map((one) => readFlag(name, one)));
  return flags.size === 1 ? [...flags][0] : undefined;
}

export function readCount(name: string, value: unknown): number | undefined {
  if (isUnset(value) || value === false) return undefined;
  const text = readText(name, value);
  if (!/^\d{1,9}$/.test(text)) throw invalid(`${name} must be a whole number of at most nine digits.`);
  return Number(text);
}

/** A record fits if it has one of `any`, each of `all` and none of `none`. */
export interface Terms {
  any: string[];
  all: string[];
  none: string[];
}

const OPERATORS = new Map<string, keyof Terms>(Object.entries({ OR: "any", AND: "all", NOT: "none" } as const));

/**
 * One value, a list in which "!" excludes, or `{OR, AND, NOT}`. As in MISP, a lone text is cut at "||" and at "&&",
 * and both mean "any of".
 */
export function readTerms(name: string, value: unknown, separator = /\|\||&&/): Terms | undefined {
  if (isUnset(value) || value === false) return undefined;
  const terms: Terms = { any: [], all: [], none: [] };
  for (const [operator, given] of isObject(value) ? Object.entries(value) : [["OR", value] as const]) {
    const side = OPERATORS.get(operator.toUpperCase());
    if (!side) throw invalid(`${name} takes OR, AND and NOT, but not ${quote(operator)}.`);
    if (isUnset(given)) continue;
    const texts = Array.isArray(given)
      ? given.map((one) => readText(name, one))
      : readText(name, given).split(separator);
    for (const text of texts) {
      if (side !== "none" && text.length > 1 && text.startsWith("!")) terms.none.push(text.slice(1));
      else terms[side].push(text);
    }
  }
  return terms.any.length + terms.all.length + terms.none.length > 0 ? terms : undefined;
}

/** MISP answers a time that it cannot read with no matches, and not with an error. */
export const NEVER = { from: 1, to: 0 };
const LAST_SECOND = Date.UTC(9999, 11, 31) / SECOND;

/** Seconds since 1970, an age such as `7d`, or a date in words. */
export function readSeconds(name: string, value: unknown, now: Millis): number | undefined {
  const text = readText(name, value).trim();
  if (/^\d+(\.\d+)?$/.test(text)) return Math.min(Math.floor(Number(text)), LAST_SECOND);
  const age = { now: 0, today: now % DAY, yesterday: (now % DAY) + DAY }[text.toLowerCase()] ?? ageIn(text);
  const time = typeof age === "number" ? now - age : readDate(text, "mdy");
  return typeof time === "number" ? Math.max(0, Math.floor(time / SECOND)) : undefined;
}

const UNIT_WORDS = /^-?(\d{1,5}) ?(second|minute|hour|day|week)s?( ago)?$/i;

function ageIn(text: string): number | undefined {
  const [, count, unit = ""] = UNIT_WORDS.exec(text) ?? [];
  if (count === undefined)
    return parseDuration(text) ?? (/^\d{1,9}s$/.test(text) ? Number.parseInt(text, 10) * SECOND : undefined);
  return /^w/i.test(unit) ? Number(count) * 7 * DAY : parseDuration(count + unit.charAt(0));
}

/** One time means "at or after". Two are the ends of a range, in either order. */
export function readPeriod(name: string, value: unknown, now: Millis): Range<number> | undefined {
  if (isUnset(value) || value === false) return undefined;
  const given = [value].flat();
  if (given.length > 2) throw invalid(`${name} takes one time, or the two ends of a range.`);
  const [one, other] = given.map((end) => (isUnset(end) ? null : readSeconds(name, end, now)));
  if (one === undefined || (given.length === 2 && other === undefined)) return NEVER;
  if (one === null || other === null || other === undefined) return { from: one ?? undefined, to: other ?? undefined };
  return { from: Math.min(one, other), to: Math.max(one, other) };
}

/** The part that all of the periods share. */
export function overlap(...periods: (Range<number> | undefined)[]): Range<number> | undefined {
  if (!periods.some(Boolean)) return undefined;
  const ends = (side: "from" | "to") => periods.flatMap((period) => period?.[side] ?? []);
  const [from, to] = [ends("from"), ends("to")];
  if (from.length + to.length === 0) return undefined;
  return { from: from.length > 0 ? Math.max(...from) : undefined, to: to.length > 0 ? Math.min(...to) : undefined };
}

/** A period that ends at this time. */
export function readUntil(name: string, value: unknown, now: Millis): Range<number> | undefined {
  if (isUnset(value) || value === false) return undefined;
  const to = readSeconds(name, value, now);
  return to === undefined ? NEVER : { to };
}

/** The days on which a period begins and ends. */
export function daysOf(period: Range<number> | undefined): Range<string> | undefined {
  if (!period) return undefined;
  const dayOf = (seconds?: number) => (seconds === undefined ? undefined : formatDay(seconds * SECOND));
  const days = { from: dayOf(period.from), to: dayOf(period.to) };
  // `from` and `to` may be two moments of one day in the wrong order, but nonsense must match no day.
  return period.to === NEVER.to ? { from: "1970-01-02", to: "1970-01-01" } : days;
}

/** A "%" stands for any text. */
export function fitsPattern(name: string, pattern: string): boolean {
  const [text, [first = "", ...rest]] = [fold(name), fold(pattern).split("%")];
  const last = rest.pop();
  if (last === undefined) return text === first;
  let at = text.startsWith(first) ? first.length : -1;
  for (const part of rest) {
    const found = at < 0 ? -1 : text.indexOf(part, at);
    at = found < 0 ? -1 : found + part.length;
  }
  return at >= 0 && text.length - at >= last.length && text.endsWith(last);
}
