// Checks the records that a client sends, and fills in what it may leave out.
import { randomUUID } from "node:crypto";
import { readAttributeValue, typeOfAttribute } from "../../../formats/misp/attribute-types.ts";
import { MISP_CATEGORIES, MISP_TYPES } from "../../../formats/misp/describe-types.ts";
import { isSet } from "../../../formats/misp/records.ts";
import { tagsIn } from "../../../formats/misp/writing/fields.ts";
import { Findings } from "../../../formats/reading/findings.ts";
import { type JsonObject, textOf } from "../../../formats/reading/json-values.ts";
import { timeOf } from "../../../formats/reading/typed/versions.ts";
import { attempt, Refusal } from "../../../values/errors.ts";
import { Address, Cidr, Host } from "../../../values/indicators/indicator-types.ts";
import type { Recognised } from "../../../values/indicators/recognise.ts";
import { quote } from "../../../values/text.ts";
import { formatDay, parseTime } from "../../../values/time.ts";
import { isUuid } from "../../../values/uuid.ts";
import { canSee } from "../../access/read-gate.ts";
import { checkNotExcluded } from "../../claims/drafts/checks.ts";
import { namedByOwnUuid } from "../ids.ts";
import { type FieldErrors, MispRefusal } from "../model.ts";
import { nowOf, type Writing } from "./open.ts";

export const findingsOf = ({ scope: { directory } }: Writing) =>
  new Findings({
    types: directory.types,
    attributeTypes: directory.attributeTypes,
    maxBytes: 0,
    maxValueLength: directory.setting("maxValueLength"),
  });

export const invalidRecord = (what: string, errors: FieldErrors) =>
  new MispRefusal("invalid", `The ${what} cannot be saved. ${Object.values(errors).flat().join(" ")}`, errors);

const isGiven = (value: unknown) => value !== undefined && value !== null && value !== "";

/** For each field, a test of its text and what to say if that fails. A field that is left out passes. */
type Rules = Record<string, [test: (text: string) => boolean, reason: string]>;

const COMMON: Rules = {
  uuid: [isUuid, "The uuid must be a UUID."],
  timestamp: [(text) => /^\d{1,10}(\.\d+)?$/.test(text), "The timestamp must be seconds since 1970."],
  distribution: [(text) => /^[0-5]$/.test(text), "The distribution must be 0 to 5."],
  first_seen: [(text) => timeOf(text) !== undefined, "first_seen must be a time."],
  last_seen: [(text) => timeOf(text) !== undefined, "last_seen must be a time."],
};

const OF_EVENTS: Rules = {
  distribution: [(text) => /^[0-4]$/.test(text), "The distribution of an event must be 0 to 4."],
  threat_level_id: [(text) => /^[1-4]$/.test(text), "The threat level must be 1 to 4."],
  analysis: [(text) => /^[0-2]$/.test(text), "The analysis must be 0 to 2."],
  date: [
    (text) => /^\d{4}-\d\d-\d\d$/.test(text) && parseTime(text) !== undefined,
    "The date must be written as 2026-03-01.",
  ],
};

export function errorsIn(record: JsonObject, required: string[], rules: Rules = {}): FieldErrors | undefined {
  const errors: FieldErrors = {};
  for (const [field, [test, reason]] of Object.entries({ ...COMMON, ...rules }))
    if (isGiven(record[field]) && !test(textOf(record[field]))) errors[field] = [reason];
  for (const field of required) if (!textOf(record[field]).trim()) errors[field] = [`The ${field} must not be empty.`];
  return Object.keys(errors).length > 0 ? errors : undefined;
}

export function checkHeader(header: JsonObject): void {
  const errors = errorsIn(header, ["info"], OF_EVENTS);
  if (errors) throw invalidRecord("event", errors);
}

export const secondsIn = ({ timestamp }: JsonObject) => Math.trunc(Number(textOf(timestamp))) || undefined;

/** The record with a UUID and a timestamp, and with its tags in one form. */
export function completed(writing: Writing, sent: JsonObject): JsonObject & { uuid: string } {
  const { EventTag, AttributeTag, tags, Event, ...record } = sent;
  const Tag = tagsIn(sent).map(({ id, ...tag }) => tag);
  return {
    ...record,
    uuid: textOf(sent.uuid) || randomUUID(),
    timestamp: String(secondsIn(sent) ?? nowOf(writing)),
    Tag: Tag.length > 0 ? Tag : undefined,
    ...(sent.deleted !== undefined && { deleted: isSet(sent.deleted) }),
  };
}

export const todayOf = ({ scope }: Writing) => formatDay(scope.now);

/** These types need a valid value. Others do not: a URL may be a mere path, and a registry key may lack its hive. */
const STRICT = /(^|\|)(ip|ip-src|ip-dst|domain|hostname|md5|sha1|sha256|as|email|email-src|email-dst)($|\|)/;
/** These go out as they are stored, so that a defanged or upper-case value still matches where it is used. */
const CANONICAL = /^(ip-src|ip-dst|domain|hostname|md5|sha1|sha256)$/;

function readValue(writing: Writing, attribute: JsonObject): { values: Recognised[]; reason?: string } {
  const [type, value, found] = [
    textOf(attribute.type).trim().toLowerCase(),
    textOf(attribute.value).trim(),
    findingsOf(writing),
  ];
  if (type.includes("|") && !value.includes("|"))
    return { values: [], reason: `A value of the type ${type} needs two parts with a | between them.` };
  const { values } = readAttributeValue(found, 1, type, value);
  const [rejection] = found.take().rejected;
  if (STRICT.test(type) && (rejection || values.length === 0))
    return { values, reason: rejection?.reason ?? `This is not a value of the type ${type}.` };
  const [only] = values;
  if (only && CANONICAL.test(type)) {
    const declared = typeOfAttribute(type);
    const fits = only.type === declared || (declared === Address && only.type === Cidr);
    if (values.length > 1 || !fits) return { values, reason: `This is not one value of the type ${type}.` };
    if (declared === Address || declared === Host) attribute.value = only.value.summary;
    else attribute.value = only.value.summary.toLowerCase();
  }
  const refusals = values.map((one) => attempt(() => checkNotExcluded(writing.scope, { kind: "indicator", ...one })));
  return { values, reason: refusals.find((one) => one instanceof Refusal)?.message.replace(/^Bad Request: t/, "T") };
}

/** It looks past the gate, as any writer does who must learn that a value is taken. */
async function hiddenAmong({ scope }: Writing, values: readonly Recognised[]): Promise<Set<string>> {
  const keys = values.flatMap(({ value }) => value.keys);
  const keyed = scope.db.selectFrom("item_key").crossJoin("item").where("item_key.owner_id", "=", scope.owner.id);
  const query = keyed.where(scope.engine.among("key", keys)).whereRef("item.id", "=", "item_key.item_id");
  const rows =
    keys.length > 0
      ? await query.select(["key", "item_key.type", "item.owner_id", "level", "private_to"]).execute()
      : [];
  return new Set(rows.flatMap((row) => (canSee(scope, row) ? [] : `${row.type} ${row.key}`)));
}

/** Those of the UUIDs that some record in the owner has, hidden or not. */
export async function takenUuids({ scope }: Writing, uuids: readonly string[]): Promise<Set<string>> {
  const wanted = uuids.filter(isUuid).map((uuid) => uuid.toLowerCase());
  const query = scope.db
    .selectFrom("misp_record")
    .select(["uuid", "owner_id"])
    .where(scope.engine.among("uuid", wanted));
  const rows = wanted.length > 0 ? await query.execute() : [];
  const own = wanted.filter((uuid) => Object.keys(namedByOwnUuid(scope.directory, uuid)).length > 0);
  return new Set([...own, ...rows.flatMap(({ uuid, owner_id }) => (owner_id === scope.owner.id ? uuid : []))]);
}

export const UUID_TAKEN: FieldErrors = { uuid: ["Another record has this UUID."] };

export interface Checked {
  attribute: JsonObject & { uuid: string };
  errors?: FieldErrors;
}

/** MISP's clients throw on a type that MISP lacks, and on one that its category may not hold. */
function typeRules({ type, category }: JsonObject): Rules {
  const allowed = MISP_CATEGORIES.get(textOf(category));
  const mismatch = `An attribute of the type ${quote(textOf(type))} cannot be in the category ${quote(textOf(category))}.`;
  if (!MISP_TYPES.has(textOf(type)))
    return { type: [() => false, `${quote(textOf(type))} is not one of MISP's types.`] };
  if (!allowed) return { category: [() => false, `${quote(textOf(category))} is not one of MISP's categories.`] };
  return { type: [(text) => allowed.includes(text), mismatch] };
}

/** `areNew` also refuses the UUIDs that are taken. */
export async function checkAttributes(
  writing: Writing,
  sent: readonly JsonObject[],
  areNew: boolean,
): Promise<Checked[]> {
  const checked = sent.map((one) => {
    const attribute = completed(writing, one);
    const defaults = MISP_TYPES.get(textOf(one.type));
    attribute.category ||= defaults?.category;
    attribute.to_ids ??= defaults?.toIds;
    const { values, reason } = readValue(writing, attribute);
    const isBase64 = (text: string) => /^[\w+/=\s-]+$/.test(text);
    const errors = errorsIn(one, ["type", "value"], {
      ...typeRules(attribute),
      data: [isBase64, "The data must be in base64."],
    });
    return { attribute, values, errors: errors ?? (reason ? { value: [reason] } : undefined) };
  });
  const hidden = await hiddenAmong(
    writing,
    checked.flatMap(({ values }) => values),
  );
  const taken = await takenUuids(writing, areNew ? checked.map(({ attribute }) => attribute.uuid) : []);
  return checked.map(({ attribute, values, errors }) => {
    const isHidden = values.some(({ type, value }) => value.keys.some((key) => hidden.has(`${type.name} ${key}`)));
    if (errors || isHidden)
      return {
        attribute,
        errors: errors ?? { value: ["This value exists in this owner, and you are not cleared to see it."] },
      };
    return { attribute, errors: taken.size === taken.add(attribute.uuid.toLowerCase()).size ? UUID_TAKEN : undefined };
  });
}
