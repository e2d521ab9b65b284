// Entries as bytes, for the way out of the reading process and into the spool. Only types need care: they hold
// functions, so they travel by name. Any other field of a draft travels as JSON, whatever it is.
import type { ImportEntry } from "../../../formats/reading/findings.ts";
import type { IndicatorDraft } from "../../../values/drafts.ts";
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
    if (name === "type" && isObject(field)) fields["slots" in field ? "$indicator" : "$group"] = field.name;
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
    else fields[name] = unpacked(field, types);
  }
  return fields;
}

/** An indicator with a bare value, which is what a large list holds, is its type, its text and any other fields. */
type Row = [line: number, type: string, summary: string, others?: Fields] | [line: number, draft: Fields];

export function packEntry({ line, draft }: ImportEntry): string {
  if (draft.kind !== "indicator" || !isBare(draft.value)) return JSON.stringify([line, packed(draft)]);
  let others: Fields | undefined;
  for (const name in draft) {
    if (name === "kind" || name === "type" || name === "value") continue;
    others ??= {};
    others[name] = packed(draft[name as keyof typeof draft]);
  }
  const row = [line, draft.type.name, draft.value.summary];
  return JSON.stringify(others ? [...row, others] : row);
}

export const joinPacked = (entries: string[]) => Buffer.from(`[${entries.join()}]`);

export function unpackEntries(bytes: Buffer, types: TypeCatalog): ImportEntry[] {
  const rows: Row[] = JSON.parse(bytes.toString());
  return rows.map(([line, type, summary = "", others]) => {
    if (typeof type !== "string") return { line, draft: unpacked(type, types) as ImportEntry["draft"] };
    const value = { parts: [summary], summary, keys: [summary] };
    const draft: IndicatorDraft = { kind: "indicator", type: types.named(type), value };
    return { line, draft: others ? Object.assign(draft, unpacked(others, types)) : draft };
  });
}
