// Reads an indicator's value from its fields or its summary, and makes the keys for the unique index.
import { createHash } from "node:crypto";
import { attempt, invalid, Refusal } from "../errors.ts";
import { fold, hasControlCharacter, quote, trim } from "../text.ts";
import type { IndicatorType, Slot } from "./indicator-types.ts";

export interface IndicatorValue {
  /** The canonical text of each slot, or "" where it has none. */
  parts: string[];
  summary: string;
  /** One key, or one for each of a file's hashes. */
  keys: string[];
}

export const SEPARATOR = " : ";
export const DEFAULT_MAX_VALUE_LENGTH = 8192;

/** PostgreSQL can index only about 2,700 bytes, so a key holds at most this many characters of a value. */
const KEY_LENGTH = 200;

export const keyPrefix = (folded: string) =>
  folded.length > KEY_LENGTH ? [...folded.slice(0, 2 * KEY_LENGTH)].slice(0, KEY_LENGTH).join("") : folded;

/** A key starts with the folded text, so that one index serves both exact lookups and searches by prefix. */
export function keyOf(text: string, caseMatters = false): string {
  const folded = fold(text);
  const identity = caseMatters ? text : folded;
  const prefix = keyPrefix(folded);
  if (prefix === identity) return prefix;
  return `${prefix}\u0001${createHash("sha256").update(identity).digest("base64url").slice(0, 22)}`;
}

/** Builds a value from parts that are canonical already. */
export function valueFrom(type: IndicatorType, parts: string[]): IndicatorValue {
  if (type.anySlotIdentifies) {
    const known = parts.filter(Boolean);
    return { parts, summary: known.join(SEPARATOR), keys: known.map((part) => keyOf(part)) };
  }
  const summary =
    parts.length === 1 ? (parts[0] ?? "") : parts.slice(0, parts.findLastIndex(Boolean) + 1).join(SEPARATOR);
  return { parts, summary, keys: [keyOf(summary, type.caseMatters)] };
}

function readSlot(slot: Slot, input: unknown, name: string, maxLength: number): string {
  const written = typeof input === "number" ? String(input) : (input ?? "");
  if (typeof written !== "string") throw invalid(`${name} must be text: ${slot.expected}.`);
  const text = trim(written).toWellFormed();
  if (text.length > maxLength) throw invalid(`${name} is longer than the limit of ${maxLength} characters.`);
  if (!text) {
    if (slot.fallback === undefined) throw invalid(`${name} is required: ${slot.expected}.`);
    return slot.fallback;
  }
  if (hasControlCharacter(text)) throw invalid(`${name} must not contain control characters; got ${quote(text)}.`);
  const canonical = slot.normalise(text);
  if (canonical === undefined) throw invalid(`${name} must be ${slot.expected}; got ${quote(text)}.`);
  return canonical;
}

export const hasValueField = (type: IndicatorType, fields: Record<string, unknown>) =>
  type.slots.some(({ field }) => Object.hasOwn(fields, field) && (fields[field] ?? "") !== "");

/** Reads a value from its named fields, such as `hostName` or `md5`. */
export function readValueFields(
  type: IndicatorType,
  fields: Record<string, unknown>,
  maxLength = DEFAULT_MAX_VALUE_LENGTH,
): IndicatorValue {
  const parts = type.slots.map((slot) => readSlot(slot, fields[slot.field], slot.field, maxLength));
  if (!parts.some(Boolean)) throw invalid(`One of ${type.slots.map(({ field }) => field).join(", ")} is required.`);
  return valueFrom(type, parts);
}

function readAnyOrder(type: IndicatorType, summary: string, name: string): IndicatorValue {
  const parts = type.slots.map(() => "");
  const refuse = () => {
    const forms = type.slots.map((slot) => `${slot.label} (${slot.expected})`).join(", ");
    return invalid(`${name} must be one or more of ${forms}, joined by "${SEPARATOR}"; got ${quote(summary)}.`);
  };
  for (const piece of summary.split(":", 10).map(trim).filter(Boolean)) {
    const index = type.slots.findIndex((slot) => slot.normalise(piece));
    const canonical = type.slots[index]?.normalise(piece);
    if (!canonical) throw refuse();
    if (parts[index] && parts[index] !== canonical) {
      throw invalid(`${name} has two different ${type.slots[index]?.label} values: ${quote(summary)}.`);
    }
    parts[index] = canonical;
  }
  if (!parts.some(Boolean)) throw refuse();
  return valueFrom(type, parts);
}

function splitSummary({ slots }: IndicatorType, summary: string): string[] {
  // When a middle value is left out, the two separators around it share one space.
  const pieces = summary.replace(" : : ", " :  : ").split(SEPARATOR);
  const last = slots.at(-1);
  const endsInChoice = pieces.length > 1 && last?.choices && last.normalise(trim(pieces.at(-1) ?? ""));
  const tail = endsInChoice ? pieces.splice(-1) : [];
  const room = slots.length - tail.length;
  const head = [...pieces.slice(0, room - 1), pieces.slice(room - 1).join(SEPARATOR)];
  return [...head, ...tail];
}

/** Reads a value from one text, as in a path, a filter or a batch record. `name` is what a refusal calls it. */
export function readSummary(
  type: IndicatorType,
  summary: string,
  name = "summary",
  maxLength = DEFAULT_MAX_VALUE_LENGTH,
): IndicatorValue {
  if (type.anySlotIdentifies) return readAnyOrder(type, summary, name);
  const first = type.slots[0];
  if (first && type.slots.length === 1) return valueFrom(type, [readSlot(first, summary, name, maxLength)]);
  const pieces = splitSummary(type, summary);
  return valueFrom(
    type,
    type.slots.map((slot, index) => readSlot(slot, pieces[index], `${slot.field} in ${name}`, maxLength)),
  );
}

/** Like `readSummary`, but does not throw. Use it for text that may well be of another type. */
export function trySummary(type: IndicatorType, summary: string): IndicatorValue | undefined {
  const value = attempt(() => readSummary(type, summary, "summary", Number.POSITIVE_INFINITY));
  return value instanceof Refusal ? undefined : value;
}

/** The parts of a stored value. `storedParts` exists for the types whose summary could be split in several ways. */
export function partsOf(type: IndicatorType, summary: string, storedParts?: string[]): string[] {
  if (type.slots.length === 1) return [summary];
  if (storedParts) return storedParts;
  const pieces = summary.split(SEPARATOR);
  return type.slots.map((slot) => pieces.find((piece) => slot.normalise(piece)) ?? "");
}

export const needsStoredParts = (type: IndicatorType) => type.slots.length > 1 && !type.anySlotIdentifies;
