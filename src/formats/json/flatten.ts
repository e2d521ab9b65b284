// A nested record as one row, whose columns are named by their paths, such as `threat.indicator.ip`.
import { isObject, type JsonObject } from "../reading/json-values.ts";
import { roleOf } from "../table/column-names.ts";

export const MAX_FIELDS = 300;

export interface FlatRecord {
  names: string[];
  cells: string[];
  /** Lists of further records, such as the payloads of a URL. */
  children: { key: string; records: JsonObject[] }[];
  /** The names of the fields that are not in the row. */
  leftOut: string[];
}

const cellOf = (item: unknown) =>
  item === null || item === undefined ? "" : typeof item === "object" ? JSON.stringify(item) : String(item);

/** Whether records have a field of indicators, however deep. */
const holdValues = (value: unknown): boolean =>
  Array.isArray(value)
    ? value.slice(0, 10).some(holdValues)
    : isObject(value) &&
      Object.entries(value).some(
        ([key, inner]) => (key !== "value" && roleOf(key)?.holds === "values") || holdValues(inner),
      );

export function flatten(
  record: JsonObject,
  flat: FlatRecord = { names: [], cells: [], children: [], leftOut: [] },
  path = "",
): FlatRecord {
  for (const [key, value] of Object.entries(record)) {
    const name = path + key;
    const items = Array.isArray(value) ? value.flat() : [value];
    const role = roleOf(name);
    const isAside =
      (role?.holds === "context" && !/^files?$/i.test(key)) ||
      (role?.holds === "detail" && (role.field === "source" || !holdValues(value)));
    if (flat.names.length >= MAX_FIELDS) {
      if (flat.leftOut.length < 5) flat.leftOut.push(name);
    } else if (isObject(value)) {
      flatten(value, flat, `${name}.`);
    } else if (items.some(isObject) && !isAside) {
      flat.children.push({ key, records: items.map((item) => (isObject(item) ? item : { [key]: item })) });
    } else {
      // Tags and references often come as records, each with a name or an address.
      const texts = items.map((item) =>
        cellOf(isObject(item) ? (item.name ?? item.display_name ?? item.value ?? item.url ?? item) : item),
      );
      flat.names.push(name);
      flat.cells.push(texts.join("\n").trim());
    }
  }
  return flat;
}
