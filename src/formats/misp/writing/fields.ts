// Gives each record the fields that MISP's clients expect, in the forms that they expect.
import { createHash } from "node:crypto";
import { clearanceAt } from "../../../values/access.ts";
import { fold } from "../../../values/text.ts";
import { formatDay, SECOND } from "../../../values/time.ts";
import { levelOfLabel } from "../../reading/details.ts";
import { isObject, type JsonObject, listOf, objectOf, textOf } from "../../reading/json-values.ts";
import { markingIn } from "../../reading/typed/markings.ts";
import { uuidFromHex } from "../../stix/indicator.ts";
import { MISP_TYPES } from "../describe-types.ts";
import { isSet, tagNames } from "../records.ts";
import type { MispAttribute, MispEventHeader, MispObject, MispOrganisation, MispTag } from "./shapes.ts";

/** A UUID that is the same for the same text. */
export const uuidOfText = (text: string) => uuidFromHex(createHash("sha256").update(text).digest("hex"));

/** Tags and other servers' organizations have no rows here, so their ids are digests of their names (FNV-1a). */
export function idOfName(name: string): number {
  let hash = 0x811c9dc5;
  for (let at = 0; at < name.length; at++) hash = Math.imul(hash ^ name.charCodeAt(at), 0x01000193);
  return 2 ** 30 + (hash >>> 2);
}

const TLP_COLOURS = ["#ffffff", "#33ff00", "#ffc000", "#ffc000", "#ff2b2b"];

export function mispTag(name: string, sent?: JsonObject): MispTag {
  const id = idOfName(fold(name));
  const marking = /^tlp:/i.test(name) ? markingIn(name) : undefined;
  const colour = (marking && TLP_COLOURS[levelOfLabel(marking)]) ?? `#${id.toString(16).slice(-6)}`;
  const usual = { exportable: true, numerical_value: null, is_galaxy: name.startsWith("misp-galaxy:"), local: false };
  return { ...usual, ...sent, id: String(id), name, colour: textOf(sent?.colour) || colour };
}

export const tlpTag = (level: number) => mispTag(`tlp:${clearanceAt(level)}`);

/** The tags of a record, in whichever of MISP's fields it has them. */
export function tagsIn({ Tag, EventTag, AttributeTag, tags }: JsonObject): MispTag[] {
  if (!(Tag || EventTag || AttributeTag || tags)) return [];
  const found = new Map<string, MispTag>();
  for (const entry of [Tag, EventTag, AttributeTag, tags].flatMap(listOf)) {
    const [name] = tagNames(entry);
    const sent = objectOf(objectOf(entry).Tag ?? entry);
    if (name && !found.has(fold(name))) found.set(fold(name), mispTag(name, sent));
  }
  return [...found.values()];
}

export function mispOrganisation(sent: unknown): MispOrganisation | undefined {
  const name = textOf(objectOf(sent).name);
  if (!isObject(sent) || !(name || sent.uuid)) return undefined;
  const uuid = textOf(sent.uuid) || uuidOfText(`organisation ${name}`);
  return { ...sent, id: String(idOfName(uuid.toLowerCase())), name, uuid, local: false };
}

const codeOf = (input: unknown, fallback: string) => textOf(input).trim() || fallback;

type Given<Shape, Needed extends keyof Shape> = JsonObject & Pick<Shape, Needed>;

/** Its tags are in `Tag` alone. */
function withoutTagFields({ Tag, EventTag, AttributeTag, tags, ...rest }: JsonObject): JsonObject {
  return rest;
}

export const defaultCategory = (type: string) => MISP_TYPES.get(type)?.category ?? "Other";

export function mispAttribute(given: Given<MispAttribute, "uuid" | "timestamp">): MispAttribute {
  const [type, Tag] = [textOf(given.type), tagsIn(given)];
  return {
    first_seen: null,
    last_seen: null,
    ...withoutTagFields(given),
    id: codeOf(given.id, "0"),
    uuid: given.uuid,
    event_id: codeOf(given.event_id, "0"),
    object_id: codeOf(given.object_id, "0"),
    object_relation: textOf(given.object_relation) || null,
    type,
    category: codeOf(given.category, defaultCategory(type)),
    value: typeof given.value === "boolean" ? String(Number(given.value)) : textOf(given.value),
    to_ids: isSet(given.to_ids),
    comment: textOf(given.comment),
    timestamp: given.timestamp,
    distribution: codeOf(given.distribution, "5"),
    sharing_group_id: codeOf(given.sharing_group_id, "0"),
    deleted: isSet(given.deleted),
    disable_correlation: isSet(given.disable_correlation),
    ...(Tag.length > 0 && { Tag }),
  };
}

export const mispObject = (given: Given<MispObject, "id" | "uuid" | "event_id" | "timestamp">): MispObject => ({
  first_seen: null,
  last_seen: null,
  ...given,
  name: textOf(given.name),
  comment: textOf(given.comment),
  distribution: codeOf(given.distribution, "5"),
  sharing_group_id: codeOf(given.sharing_group_id, "0"),
  deleted: isSet(given.deleted),
  ObjectReference: listOf(given.ObjectReference).filter(isObject),
  Attribute: [],
});

export function mispEventHeader(given: Given<MispEventHeader, "uuid" | "timestamp" | "Org" | "Orgc">): MispEventHeader {
  const { uuid, timestamp, Org, Orgc } = given;
  const published = isSet(given.published);
  return {
    ...withoutTagFields(given),
    id: codeOf(given.id, "0"),
    uuid,
    info: textOf(given.info),
    date: codeOf(given.date, "") || formatDay(Number(timestamp) * SECOND),
    threat_level_id: codeOf(given.threat_level_id, "4"),
    analysis: codeOf(given.analysis, "0"),
    distribution: codeOf(given.distribution, "1"),
    sharing_group_id: codeOf(given.sharing_group_id, "0"),
    published,
    timestamp,
    publish_timestamp: codeOf(given.publish_timestamp, published ? timestamp : "0"),
    extends_uuid: textOf(given.extends_uuid),
    disable_correlation: isSet(given.disable_correlation),
    locked: isSet(given.locked),
    proposal_email_lock: isSet(given.proposal_email_lock),
    org_id: Org.id,
    orgc_id: Orgc.id,
    Org,
    Orgc,
    Tag: tagsIn(given),
    Galaxy: listOf(given.Galaxy).filter(isObject),
    RelatedEvent: listOf(given.RelatedEvent),
    ShadowAttribute: listOf(given.ShadowAttribute).filter(isObject),
  };
}
