// Events, objects and attributes as clients send them, made ready for the core.
import { createHash } from "node:crypto";
import type { SentRecord } from "../../../core/misp-events/index.ts";
import { isSet } from "../../../formats/misp/records.ts";
import { sampleArchive } from "../../../formats/misp/writing/sample-archive.ts";
import { isObject, type JsonObject, listOf, objectOf, textOf } from "../../../formats/reading/json-values.ts";
import { invalid } from "../../../values/errors.ts";
import { fieldsIn, isUnset, readFlag, readText } from "./parameters.ts";

export function decodeFile(data: unknown): Buffer {
  if (typeof data !== "string" || /[^\w+/=\s-]/.test(data)) throw invalid("data must be a file in base64.");
  return Buffer.from(data, "base64");
}

/** With `encrypt`, a client sends a sample as it is, and leaves it to the server to pack and to name it. */
export function sentAttribute({ encrypt, ...attribute }: JsonObject): SentRecord {
  if (attribute.type !== "malware-sample" || !readFlag("encrypt", encrypt) || isUnset(attribute.data)) return attribute;
  const sample = decodeFile(attribute.data);
  const fileName = readText("value", attribute.value).replace(/\|[\da-f]{32}$/i, "");
  const md5 = createHash("md5").update(sample).digest("hex");
  return { ...attribute, value: `${fileName}|${md5}`, data: sampleArchive(sample, fileName, md5).toString("base64") };
}

/** The records under that name, each without its own wrapper. */
export function recordsIn(name: string, given: unknown): JsonObject[] {
  if (isUnset(given)) return [];
  return [given].flat().map((one) => {
    if (!isObject(one)) throw invalid(`Each ${name} must be a JSON object.`);
    return fieldsIn(one, name);
  });
}

function withEach(record: JsonObject, name: string, prepare: (one: JsonObject) => SentRecord): JsonObject {
  return record[name] === undefined ? record : { ...record, [name]: recordsIn(name, record[name]).map(prepare) };
}

/** A tag of one record, which is named by its UUID or id. */
export interface TagRemoval {
  holder: string;
  name: string;
}

/** Takes the tags that are marked as deleted out of a record and all that it holds. An edit only adds the others. */
export function takeDeletedTags(record: SentRecord, holder = textOf(record.uuid)): TagRemoval[] {
  const tags = listOf(record.Tag);
  const deleted = tags.filter((tag) => isSet(objectOf(tag).deleted));
  if (deleted.length > 0) record.Tag = tags.filter((tag) => !isSet(objectOf(tag).deleted));
  const inner = [...listOf(record.Attribute), ...listOf(record.Object)].filter(isObject);
  const own = holder ? deleted.map((tag) => ({ holder, name: textOf(objectOf(tag).name) })) : [];
  return [...own, ...inner.flatMap((one) => takeDeletedTags(one))];
}

export const sentObject = (object: JsonObject): SentRecord => withEach(object, "Attribute", sentAttribute);

export const sentEvent = (event: JsonObject): SentRecord =>
  withEach(withEach(event, "Attribute", sentAttribute), "Object", sentObject);
