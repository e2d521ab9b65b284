// A change to one field, and how it is put in words.

type Value = string | number | boolean;

/** Something that was added has no `from`, and something that was removed has no `to`. A secret has neither. */
export interface Change {
  field: string;
  from?: Value;
  to?: Value;
  /** What the field belongs to, such as a user, unless that is the item in question. */
  of?: string;
}

function asValue(value: unknown): Value | undefined {
  if (value === undefined || value === null || value === "") return undefined;
  if (Array.isArray(value)) return asValue(value.join(", "));
  return typeof value === "object" ? asValue(Object.values(value)) : (value as Value);
}

/** The fields in which two states of one thing differ. A list counts as one value. */
export function differences(of: string | undefined, before: object, after: object): Change[] {
  const [was, is] = [before, after] as Record<string, unknown>[];
  return Object.keys({ ...was, ...is })
    .map((field) => ({ of, field, from: asValue(was?.[field]), to: asValue(is?.[field]) }))
    .filter(({ from, to }) => from !== to);
}

const FIELD_WORDS = new Map([
  ["securityLabel", "label"],
  ["privateFlag", "private"],
  ["activeLocked", "status locked"],
  ["dnsActive", "DNS tracking"],
  ["instanceAdmin", "instance administrator"],
  ["org", "organization"],
  ["suborg", "department"],
  ["every", "interval"],
  ["max", "most entries"],
  ["regex", "pattern"],
]);

/** "dueDate" becomes "due date". A name that a person gave, such as an attribute type's, stays as it is. */
export const fieldInWords = (field: string) =>
  FIELD_WORDS.get(field) ??
  (/^[a-z]+([A-Z][a-z]+)+$/.test(field) ? field.replace(/[A-Z]/g, (capital) => ` ${capital.toLowerCase()}`) : field);

function inWords(value: Value): string {
  if (typeof value === "boolean") return value ? "yes" : "no";
  return String(value).replace(/^(\d{4}-\d\d-\d\d)T(\d\d:\d\d):00(\.000)?Z$/, "$1 $2 UTC");
}

export function describeChange({ field, from, to }: Change): string {
  const name = fieldInWords(field);
  if (from === undefined) return to === undefined ? `changed ${name}` : `added ${name}: ${inWords(to)}`;
  return to === undefined ? `removed ${name}: ${inWords(from)}` : `${name}: ${inWords(from)} → ${inWords(to)}`;
}

interface Entry {
  detail?: string;
  changes?: Change[];
}

/** An entry's `detail`, unless its changes say the same in better words. One that names a source always adds to them. */
export const detailBeside = ({ detail, changes = [] }: Entry) =>
  changes.length === 0 || /^(from .+|(import|batch|feed|feed run) \d+)$/.test(detail ?? "") ? detail : undefined;

/** A line for each change. `of` is named where it differs from the line before. */
export const describeChanges = (changes: readonly Change[] = []) =>
  changes.map(
    (change, index) =>
      (change.of && change.of !== changes[index - 1]?.of ? `${change.of}, ` : "") + describeChange(change),
  );
