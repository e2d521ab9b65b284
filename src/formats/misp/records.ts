// What events, objects and attributes have in common: tags, a distribution, dates and an id.
// Each inherits from the one that holds it.
import type { LabelDraft, MispRecord, Origin } from "../../values/drafts.ts";
import type { Millis } from "../../values/time.ts";
import { DetailReader, type Details } from "../reading/details.ts";
import type { Findings } from "../reading/findings.ts";
import { type JsonObject, listOf, objectOf, textOf } from "../reading/json-values.ts";
import { splitTags } from "../reading/typed/markings.ts";
import { originOf, timeOf } from "../reading/typed/versions.ts";

export const isSet = (flag: unknown) => /^(true|1)$/i.test(String(flag === true || textOf(flag).trim()));

/** What a record says of itself, and so passes on to everything in it. */
export interface Inherited {
  details: Details;
  /** It is for one organization or one sharing group. */
  isRestricted?: boolean;
  /** The version at which it was deleted. */
  deletedAt?: Millis;
  /** The event's date, for the values that have no date of their own. */
  date?: Millis;
  /** Absent for attributes that a file gives without their event. Nothing is kept of those but their indicators. */
  name?: MispRecord["event"];
}

export const TAG_FIELDS = ["Tag", "EventTag", "AttributeTag", "ObjectTag", "tags", "Galaxy"];

/** A tag is a name, `{name}` or `{Tag: {name}}`. A galaxy holds clusters, each of which stands for a tag. */
export function tagNames(input: unknown): string[] {
  return listOf(input).flatMap((entry) => {
    const { name, Tag, GalaxyCluster, tag_name, meta } = objectOf(entry);
    if (GalaxyCluster) return tagNames(GalaxyCluster);
    const markings = listOf(objectOf(meta).tlp).map((colour) => `tlp:${textOf(colour)}`);
    return [textOf(entry) || textOf(tag_name ?? name), ...tagNames(Tag), ...markings].filter(Boolean);
  });
}

const OPEN_DISTRIBUTIONS = new Map(Object.entries({ 1: "community", 2: "connected-communities", 3: "all" }));
const INHERITED_DISTRIBUTION = "5";

/** The name of a record's own distribution. One that cannot be read counts as the narrowest. */
export function distributionOf({ distribution }: JsonObject): { name: string; isRestricted: boolean } | undefined {
  const code = textOf(distribution).trim();
  if (!code || code === INHERITED_DISTRIBUTION) return undefined;
  const open = OPEN_DISTRIBUTIONS.get(code);
  return { name: open ?? (code === "4" ? "sharing-group" : "organization"), isRestricted: !open };
}

const distributionTag = (name: string) => `misp:distribution="${name}"`;
export const RESTRICTED_DISTRIBUTION_TAGS = ["organization", "sharing-group"].map(distributionTag);

function restrictedLabel(found: Findings, example: string): LabelDraft {
  found.note("Labelled TLP:AMBER what is for one organization or sharing group, and has no TLP tag.", example);
  return { name: "TLP:AMBER" };
}

export const originOfRecord = ({ uuid, timestamp }: JsonObject) => originOf(uuid, timestamp);

/** An object's version is that of its last change, since not every writer raises its own timestamp. */
export function originOfObject(object: JsonObject): Origin | undefined {
  const origin = originOfRecord(object);
  const later = (version: Millis, member: unknown) => Math.max(version, timeOf(objectOf(member).timestamp) ?? 0);
  return origin && { ...origin, version: listOf(object.Attribute).reduce(later, origin.version) };
}

/** The JSON of a record, with these tags after its own. */
export function withTags(json: string, names: readonly string[]): string {
  const record: JsonObject = JSON.parse(json);
  return JSON.stringify({ ...record, Tag: [...listOf(record.Tag), ...names.map((name) => ({ name }))] });
}

/** The JSON of a record, with each tag under the name that `rename` gives, or without it if that gives none. */
export function withRenamedTags(json: string, rename: (name: string) => string | undefined): string {
  const record: JsonObject = JSON.parse(json);
  const tags = listOf(record.Tag).map((tag) => ({ tag, old: tagNames(tag)[0] ?? "" }));
  if (tags.every(({ old }) => rename(old) === old)) return json;
  const Tag = tags.flatMap(({ tag, old }) =>
    rename(old) === undefined ? [] : { ...objectOf(tag), name: rename(old) },
  );
  return JSON.stringify({ ...record, Tag });
}

/** When the record was deleted, by itself or with the one that holds it. */
export function deletionOf(record: JsonObject, outer: Inherited): Millis | undefined {
  if (!isSet(record.deleted) && outer.deletedAt === undefined) return undefined;
  return Math.max(timeOf(record.timestamp) ?? 0, outer.deletedAt ?? 0);
}

export function inheritedFrom(found: Findings, record: JsonObject, outer: Inherited): Inherited {
  const names = TAG_FIELDS.flatMap((field) => (record[field] ? tagNames(record[field]) : []));
  const { label, tags } = splitTags(found, names);
  const reader = new DetailReader(found, outer.details).set("labels", label?.name);
  const distribution = distributionOf(record);
  if (distribution?.isRestricted) {
    reader.set("tags", distributionTag(distribution.name));
    // An event's TLP tag speaks for its own distribution, but not for a narrower one inside it.
    const example = textOf(record.info ?? record.value ?? record.name);
    if (!label && !outer.isRestricted) reader.set("labels", restrictedLabel(found, example).name);
  }
  reader
    .addTags(tags)
    .set("description", record.comment)
    .set("firstSeen", record.first_seen)
    .set("lastSeen", record.last_seen);
  return {
    details: reader.details,
    isRestricted: outer.isRestricted || distribution?.isRestricted,
    deletedAt: deletionOf(record, outer),
    date: outer.date,
    name: outer.name,
  };
}
