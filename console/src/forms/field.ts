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
