// The schemas that requests, batch records and settings are built from. Each accepts the spellings
// that real clients send, and says what it expected when it refuses.
import { z } from "zod";
import { invalid } from "./errors.ts";
import { fold, hasControlCharacter, quote, trim } from "./text.ts";
import { parseDuration, parseTime } from "./time.ts";

/** JSON can give an object a `toString` that is not a function, and `String()` then throws. */
const hidesToString = (input: unknown): boolean =>
  Array.isArray(input) ? input.some(hidesToString) : input instanceof Object && Object.hasOwn(input, "toString");

/** A schema for a single value. `read` returns undefined for input that it cannot accept. */
export function scalar<T>(expected: string, jsonSchema: z.GlobalMeta, read: (input: unknown) => T | undefined) {
  return z
    .unknown()
    .transform((input, context) => {
      const value = input === undefined || input === null || hidesToString(input) ? undefined : read(input);
      if (value !== undefined) return value;
      context.issues.push({ code: "custom", input, message: expected });
      return z.NEVER;
    })
    .meta(jsonSchema);
}

function readText(input: unknown): string | undefined {
  if (typeof input === "number") return String(input);
  // PostgreSQL can store neither NUL nor half a surrogate pair.
  return typeof input === "string" && !input.includes("\0") ? input.toWellFormed() : undefined;
}

/** Any text. It is not trimmed. */
export function text(maxLength = 65_536) {
  return scalar(`text of at most ${maxLength} characters, without NUL`, { type: "string", maxLength }, (input) => {
    const value = readText(input);
    return value !== undefined && value.length <= maxLength ? value : undefined;
  });
}

/** One trimmed line that is not empty. */
export function line(maxLength = 500) {
  const expected = `one line of 1 to ${maxLength} characters, without control characters`;
  return scalar(expected, { type: "string", minLength: 1, maxLength }, (input) => {
    const value = trim(readText(input) ?? "");
    const fits = value.length <= maxLength || (value.length <= 2 * maxLength && [...value].length <= maxLength);
    return value && fits && !hasControlCharacter(value) ? value : undefined;
  });
}

const FLAGS = new Map(Object.entries({ true: true, false: false, 1: true, 0: false }));

export const flag = scalar("true or false", { type: "boolean" }, (input) =>
  typeof input === "object" ? undefined : FLAGS.get(String(input).toLowerCase()),
);

export function readNumber(input: unknown): number | undefined {
  const isNumeral = typeof input === "string" && /^[-+]?(\d+(\.\d*)?|\.\d+)(e[-+]?\d+)?$/i.test(input.trim());
  const value = isNumeral ? Number(input) : input;
  return typeof value === "number" && Number.isFinite(value) ? value : undefined;
}

export function decimal(minimum: number, maximum: number) {
  return scalar(`a number from ${minimum} to ${maximum}`, { type: "number", minimum, maximum }, (input) => {
    const value = readNumber(input);
    return value !== undefined && value >= minimum && value <= maximum ? value : undefined;
  });
}

export function integer(minimum = 0, maximum = Number.MAX_SAFE_INTEGER) {
  const range = maximum === Number.MAX_SAFE_INTEGER ? `, ${minimum} or more` : ` from ${minimum} to ${maximum}`;
  return scalar(`a whole number${range}`, { type: "integer", minimum, maximum }, (input) => {
    const value = readNumber(input);
    return value !== undefined && Number.isInteger(value) && value >= minimum && value <= maximum ? value : undefined;
  });
}

/** An ISO 8601 time, which is read as milliseconds since 1970. */
export const time = scalar(
  "an ISO 8601 date or time, such as 2026-03-01T10:00:00Z",
  { type: "string", format: "date-time" },
  (input) => (typeof input === "string" ? parseTime(input) : undefined),
);

/** A duration such as `30d`, which is read as milliseconds. */
export const duration = scalar(
  "a number above 0 followed by s, m, h or d, such as 30d",
  { type: "string", examples: ["30d"] },
  (input) => (typeof input === "string" && parseDuration(input)) || undefined,
);

/** One of `choices` in any letter case. The result is spelled as in `choices`. */
export function oneOf<const T extends string>(choices: readonly T[], aliases: Record<string, NoInfer<T>> = {}) {
  const spellings = [...choices.map((choice) => [choice, choice] as const), ...Object.entries(aliases)];
  const byFolded = new Map(spellings.map(([spelling, choice]) => [fold(spelling), choice]));
  return scalar(`one of: ${choices.join(", ")}`, { type: "string", enum: [...choices] }, (input) =>
    typeof input === "string" ? byFolded.get(fold(input.trim())) : undefined,
  );
}

/** A field that may be absent. Clients send null for that too. */
export const optional = <T extends z.ZodType>(schema: T) =>
  schema
    .nullable()
    .transform((value) => value ?? undefined)
    .optional();

export const MAX_LIST_LENGTH = 10_000;

export const listOf = <T extends z.ZodType>(schema: T, maxItems = MAX_LIST_LENGTH) =>
  z.array(schema, "a list").max(maxItems, `a list of at most ${maxItems} entries`);

/** A query parameter that may be repeated, or hold several values separated by commas. */
export const repeated = <T extends z.ZodType>(schema: T) =>
  z.preprocess(
    (input) =>
      input === undefined
        ? input
        : [input].flat().flatMap((entry): unknown[] => (entry instanceof Object ? [entry] : String(entry).split(","))),
    listOf(schema),
  );

/** Unknown fields are ignored, since clients send back what they read. */
export const object = <T extends z.ZodRawShape>(shape: T) => z.object(shape, "a JSON object");

/** The same shape with every field optional. */
export function allOptional<T extends Record<string, z.ZodType>>(shape: T) {
  const entries = Object.entries(shape).map(([name, schema]) => [name, optional(schema)]);
  return Object.fromEntries(entries) as { [K in keyof T]: ReturnType<typeof optional<T[K]>> };
}

/** Leaves out the fields that were not given, so that spreading the result changes only those that were. */
export function given<T extends object>(values: T): { [K in keyof T]?: Exclude<T[K], undefined> } {
  return Object.fromEntries(Object.entries(values).filter(([, value]) => value !== undefined)) as never;
}

function describe(input: unknown): string {
  if (typeof input === "string") return quote(input);
  if (Array.isArray(input)) return "a list";
  return typeof input === "object" ? "an object" : String(input);
}

/**
 * Parses `input`, or refuses it with the field's name and what was expected. `name` is what a refusal calls the input
 * as a whole.
 */
export function parse<T extends z.ZodType>(schema: T, input: unknown, name = "The body"): z.output<T> {
  const result = schema.safeParse(input);
  if (result.success) return result.data;
  const problems = result.error.issues.slice(0, 5).map(({ path, message }) => {
    const field = z.core.toDotPath(path) || name;
    const found = path.reduce<unknown>((value, step) => (value as Record<PropertyKey, unknown>)?.[step], input);
    if (found === undefined || found === null) return `${field} is required: ${message}.`;
    const isSecret = /password|secret/i.test(field);
    return `${field} must be ${message}${isSecret ? "" : `; got ${describe(found)}`}.`;
  });
  throw invalid(problems.join(" "));
}

/** One value or a list of values. Unlike with `repeated`, a comma does not separate them. */
export const several = <T extends z.ZodType>(schema: T, maxItems?: number) =>
  z.preprocess((input) => [input].flat(), listOf(schema, maxItems));
