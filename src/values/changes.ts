// A change to one field of an item, in words.

type Value = string | number | boolean;

const FIELD_WORDS = new Map([
  ["securityLabel", "label"],
  ["fileOccurrence", "file occurrence"],
  ["privateFlag", "private"],
  ["activeLocked", "status locked"],
]);

const inWords = (value: Value) => (typeof value === "boolean" ? (value ? "yes" : "no") : String(value));

export function describeChange({ field, from, to }: { field: string; from?: Value; to?: Value }): string {
  const name = FIELD_WORDS.get(field) ?? field;
  if (from === undefined) return `added ${name}: ${inWords(to ?? "")}`;
  if (to === undefined) return `removed ${name}: ${inWords(from)}`;
  return `${name}: ${inWords(from)} → ${inWords(to)}`;
}
