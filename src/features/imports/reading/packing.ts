// Entries as bytes, for the way out of the reading process and into the spool. Only types need care: they hold
// functions, so they travel by name. Any other field of a draft travels as JSON, whatever it is.
import type { Entry } from "../../../formats/reading/findings.ts";
import type { IndicatorValue } from "../../../values/indicators/indicator-value.ts";
import type { TypeCatalog } from "../../../values/indicators/type-catalog.ts";
import { groupTypeNamed } from "../../../values/types/group-types.ts";

type Fields = Record<string, unknown>;

const isObject = (value: unknown): value is Fields => typeof value === "object" && value !== null;

/** Most values are their own only part and key. */
const isBare = ({ summary, parts, keys }: IndicatorValue) =>
  parts.length === 1 && keys.length === 1 && parts[0] === summary && keys[0] === summary;

function packed(value: unknown): unknown {
  if (!isObject(value)) return value;
  if (Array.isArray(value)) return value.map(packed);
  const fields: Fields = {};
  for (const name in value) {
    const field = value[name];
    if (!isObject(field)) fields[name] = field;
    else if (name === "type") fields["slots" in field ? "$indicator" : "$group"] = field.name;
    else if (name === "value" && "keys" in field && isBare(field as unknown as IndicatorValue))
      fields.$value = field.summary;
    else fields[name] = packed(field);
  }
  return fields;
}

function unpacked(value: unknown, types: TypeCatalog): unknown {
  if (!isObject(value)) return value;
  if (Array.isArray(value)) return value.map((each) => unpacked(each, types));
  const fields: Fields = {};
  for (const name in value) {
    const field = value[name];
    if (name === "$indicator") fields.type = types.named(field as string);
    else if (name === "$group") fields.type = groupTypeNamed(field as string);
    else if (name === "$value") fields.value = { parts: [field], summary: field, keys: [field] };
    else fields[name] = unpacked(field, types);
  }
  return fields;
}

export const packEntry = ({ line, draft }: Entry) => JSON.stringify([line, packed(draft)]);

export const joinPacked = (entries: string[]) => Buffer.from(`[${entries.join()}]`);

export function unpackEntries(bytes: Buffer, types: TypeCatalog): Entry[] {
  const rows: [number, unknown][] = JSON.parse(bytes.toString());
  return rows.map(([line, draft]) => ({ line, draft: unpacked(draft, types) as Entry["draft"] }));
}
