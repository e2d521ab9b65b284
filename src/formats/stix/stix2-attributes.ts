// The attributes in an export of another threatkeep.
import { oneLine, storable } from "../../io/text.ts";
import type { AttributeDraft } from "../../values/drafts.ts";
import { attempt, Refusal } from "../../values/errors.ts";
import { MAX_LIST_LENGTH } from "../../values/fields.ts";
import { AttributeCatalog } from "../../values/types/attribute-types.ts";
import { CONTEXT } from "../reading/context.ts";
import type { Findings } from "../reading/findings.ts";
import { type JsonObject, listOf, objectOf, textOf } from "../reading/json-values.ts";

const BUILT_IN = new AttributeCatalog();

/** The ways to store one entry, best first. If its type is unknown here or refuses the value, it is context. */
export function formsOfAttribute(entry: unknown): AttributeDraft[] {
  const [type, value] = [oneLine(textOf(objectOf(entry).type), 200), storable(textOf(objectOf(entry).value))];
  if (!type || !value.trim()) return [];
  return [
    { type, value },
    { type: CONTEXT, value: `${type}: ${value}` },
  ];
}

export function attributesIn(found: Findings, object: JsonObject): AttributeDraft[] | undefined {
  const entries = listOf(object.x_threatkeep_attributes);
  if (entries.length === 0) return undefined;
  const catalog = found.options.attributeTypes ?? BUILT_IN;
  const fits = ({ type, value }: AttributeDraft) => !(attempt(() => catalog.check(type, value)) instanceof Refusal);
  const attributes = entries.slice(0, MAX_LIST_LENGTH).flatMap((entry) => formsOfAttribute(entry).find(fits) ?? []);
  if (attributes.length < entries.length)
    found.note("Kept only for export the attributes that are empty, too long or too many.", textOf(object.id));
  return attributes;
}
