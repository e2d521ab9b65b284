// A form is a list of fields as data. The same field serves a dialog and editing in place.
export type Value = string | number | boolean | string[] | undefined;
export type Values = Record<string, Value>;
export type Option = string | { value: string; label: string };

export interface Field {
  name: string;
  label: string;
  kind?:
    | "text"
    | "password"
    | "prose"
    | "code"
    | "number"
    | "bytes"
    | "time"
    | "switch"
    | "color"
    | "select"
    | "selectMany"
    | "tags"
    | "words"
    | "label"
    | "people";
  required?: boolean;
  /** What is typed may hold a key, so it is left out of drafts, as a password is. */
  secret?: boolean;
  hint?: string;
  placeholder?: string;
  autoComplete?: string;
  options?: readonly Option[];
  min?: number;
  max?: number;
  /** The field is half as wide as the form, and shares its row with the next such field. */
  half?: boolean;
}

export const isEmpty = (value: Value) =>
  value === undefined || value === "" || (Array.isArray(value) && value.length === 0);

export const filled = (values: Values): Values =>
  Object.fromEntries(Object.entries(values).filter(([, value]) => !isEmpty(value)));

export const textOf = (value: Value) => String(value ?? "");

export const listOf = (value: Value) => (Array.isArray(value) ? value : []);

function isSame(one: Value, other: Value): boolean {
  if (Array.isArray(one) || Array.isArray(other)) return JSON.stringify(listOf(one)) === JSON.stringify(listOf(other));
  return typeof one === "boolean" || typeof other === "boolean" ? !one === !other : textOf(one) === textOf(other);
}

/** The values that differ from those `before`. One that was emptied is "" or []. */
export const changesIn = (values: Values, before: Values): Values =>
  Object.fromEntries(Object.entries(values).filter(([name, value]) => !isSame(value, before[name])));

export const valuesOf = (fields: readonly Field[], values: Values): Values =>
  Object.fromEntries(fields.map(({ name }) => [name, values[name]]));
