// An object that a source sent, as it goes out again: whole, in STIX 2.1, and as a newer version if we changed it.
import { createHash } from "node:crypto";
import { oneLine } from "../../../io/text.ts";
import { fold } from "../../../values/text.ts";
import { stampToMillis } from "../../../values/time.ts";
import { isObject, type JsonObject, listOf, objectOf, textOf, textsOf } from "../../reading/json-values.ts";
import { timeOf } from "../../reading/typed/versions.ts";
import { uuidFromHex } from "../indicator.ts";
import { formsOfAttribute } from "../stix2-attributes.ts";
import { ALIAS_FIELDS, GROUP_TYPES } from "../stix2-groups.ts";
import { isStandardMarking } from "../stix2-markings.ts";
import { markingsAt, STIX_VERSION, unlessEmpty } from "../write-stix2.ts";
import { aliasFieldOf, requiredOf } from "./own-objects.ts";
import type { Edits, KeptObject, ListChange } from "./records.ts";

const VERSIONED = new Set([
  ...GROUP_TYPES.keys(),
  ...["indicator", "observed-data", "relationship", "sighting", "note", "opinion", "malware-analysis"],
]);

const EPOCH = new Date(0).toISOString();

/** STIX 2.0 gives the observables inside an observation no ids, and an HTTP header one text in place of a list. */
function completeObservables({ id, objects }: JsonObject): void {
  for (const [key, observable] of Object.entries(objectOf(objects))) {
    if (!isObject(observable)) continue;
    const hex = createHash("sha256")
      .update(`${textOf(id)} ${key}`)
      .digest("hex");
    observable.id ??= `${textOf(observable.type)}--${uuidFromHex(hex)}`;
    const headers = objectOf(objectOf(objectOf(observable.extensions)["http-request-ext"]).request_header);
    for (const [name, value] of Object.entries(headers)) if (typeof value === "string") headers[name] = [value];
  }
}

/** Adds what STIX 2.1 requires, and 2.0 or a careless writer left out. No value that is there is changed. */
function complete(object: JsonObject): void {
  const [type, colour] = [textOf(object.type), textOf(objectOf(object.definition).tlp)];
  object.spec_version ??= STIX_VERSION;
  if (type === "marking-definition" && colour) object.name ??= `TLP:${colour.toUpperCase()}`;
  if (type === "observed-data") completeObservables(object);
  if (!VERSIONED.has(type)) return;
  object.created ??= object.modified ?? EPOCH;
  object.modified ??= object.created;
  for (const [name, value] of Object.entries(requiredOf(object))) object[name] ??= value;
}

/** The value without the withheld ids. A marking stays, since to drop it would loosen it. */
function without(value: unknown, withheld: ReadonlySet<string>): unknown {
  if (typeof value === "string")
    return withheld.has(value.toLowerCase()) && !value.startsWith("marking-definition--") ? undefined : value;
  if (Array.isArray(value)) {
    const left = value.map((each) => without(each, withheld)).filter((each) => each !== undefined);
    return left.length > 0 || value.length === 0 ? left : undefined;
  }
  return isObject(value)
    ? Object.fromEntries(Object.entries(value).map(([name, each]) => [name, without(each, withheld)]))
    : value;
}

function mark(object: JsonObject, level: number): void {
  const others = textsOf(object.object_marking_refs).filter((id) => !isStandardMarking(id));
  object.object_marking_refs = [...others, ...markingsAt(level)];
}

const keyOf = (text: string) => fold(oneLine(text, 128));

/** Takes the removed texts out of each of the fields, and puts into the first the added ones that none of them has. */
function changeLists(
  object: JsonObject,
  [first, ...others]: [string, ...string[]],
  { added, removed }: ListChange,
): void {
  const [fields, doomed] = [[first, ...others], new Set(removed.map(keyOf))];
  for (const field of fields) {
    const texts = textsOf(object[field]);
    if (texts.some((text) => doomed.has(keyOf(text))))
      object[field] = unlessEmpty(texts.filter((text) => !doomed.has(keyOf(text))));
  }
  const held = new Set(fields.flatMap((field) => textsOf(object[field])).map(keyOf));
  const news = added.filter((text) => held.size < held.add(keyOf(text)).size);
  if (news.length > 0) object[first] = [...listOf(object[first]), ...news];
}

function changeMembers(object: JsonObject, { added, removed }: NonNullable<Edits["members"]>): void {
  const [ids, doomed] = [textsOf(object.object_refs), new Set(removed)];
  const held = new Set(ids.map((id) => id.toLowerCase()));
  const left = ids.filter((id) => !doomed.has(id.toLowerCase()));
  const news = added.flatMap((names) => (names.some((id) => held.has(id)) ? [] : names.slice(0, 1)));
  if (news.length > 0 || left.length < ids.length) object.object_refs = unlessEmpty([...left, ...news]);
}

function changeAttributes(object: JsonObject, { attributes = [], droppedTexts }: Edits): void {
  const [sent, dropped] = [listOf(object.x_threatkeep_attributes), new Set(droppedTexts)];
  const left = sent.filter((entry) => !formsOfAttribute(entry).some(({ value }) => dropped.has(value)));
  const held = new Set(left.map((entry) => JSON.stringify(entry)));
  const news = attributes.filter((entry) => !held.has(JSON.stringify(entry)));
  if (news.length > 0 || left.length < sent.length) object.x_threatkeep_attributes = unlessEmpty([...left, ...news]);
}

const PLAIN_EDITS = Object.entries({
  name: "name",
  pattern: "pattern",
  description: "description",
  confidence: "confidence",
  rating: "x_threatkeep_rating",
  verdict: "x_threatkeep_verdict",
  externalId: "x_threatkeep_external_id",
  fields: "x_threatkeep_fields",
  isRevoked: "revoked",
}) as [keyof Edits, string][];

function applyEdits(object: JsonObject, edits: Edits, time: string): void {
  for (const [edit, property] of PLAIN_EDITS)
    if (edits[edit] !== undefined) object[property] = edits[edit] ?? undefined;
  if (edits.description !== undefined) object.x_opencti_description = undefined;
  if (edits.fields?.publishDate) object.published = edits.fields.publishDate;
  if (edits.fields?.firstSeen) object.first_seen = edits.fields.firstSeen;
  if (edits.verdict === "benign") object.indicator_types = ["benign"];
  if (edits.hasEnded && (timeOf(object.valid_until) ?? Infinity) > Date.parse(time))
    object.valid_until = new Date(Math.max(Date.parse(time), (timeOf(object.valid_from) ?? 0) + 1)).toISOString();
  if (edits.level) mark(object, edits.level);
  if (edits.labels) changeLists(object, ["x_threatkeep_security_labels"], { added: edits.labels, removed: [] });
  if (edits.aliases) changeLists(object, [aliasFieldOf(textOf(object.type)), ...ALIAS_FIELDS], edits.aliases);
  const { added = [], removed = [] } = edits.tags ?? {};
  // A PAP tag comes from a marking, which the object still has.
  const imported = edits.claimedTags?.filter((tag) => !/^PAP:/i.test(tag)) ?? [];
  changeLists(object, ["labels", "x_opencti_labels"], { added: [...added, ...imported], removed });
  changeAttributes(object, edits);
  if (edits.members) changeMembers(object, edits.members);
}

export function keptObject({ json, inheritedLevel, edits, changedAt, withheld }: KeptObject): JsonObject {
  const object: JsonObject = JSON.parse(json);
  complete(object);
  if (inheritedLevel) mark(object, inheritedLevel);
  if (Object.keys(edits).length > 0) {
    const time = new Date(Math.max(stampToMillis(changedAt), (timeOf(object.modified) ?? 0) + 1)).toISOString();
    const before = JSON.stringify(object);
    applyEdits(object, edits, time);
    if (object.modified && (edits.wasEdited || JSON.stringify(object) !== before)) object.modified = time;
  }
  return withheld.size > 0 ? (without(object, withheld) as JsonObject) : object;
}
