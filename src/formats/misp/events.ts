// MISP events, however they are written. Each becomes an Event that its indicators link to.
// An event's tags, its TLP among them, follow its attributes, so a first reading gathers each event's header.
import { deflateRawSync, inflateRawSync } from "node:zlib";
import { type Findings, groupLink } from "../reading/findings.ts";
import { stepThrough } from "../reading/format.ts";
import { isObject, type JsonObject, listOf, objectOf, textOf } from "../reading/json-values.ts";
import { contextOf } from "../reading/typed/context.ts";
import { markingIn } from "../reading/typed/markings.ts";
import { noteOlderVersion, timeOf, Versions } from "../reading/typed/versions.ts";
import { AttributeReader } from "./attributes.ts";
import { Galaxies } from "./galaxies.ts";
import { Keeper } from "./keeping.ts";
import {
  distributionOf,
  type Inherited,
  inheritedFrom,
  isSet,
  originOfRecord,
  TAG_FIELDS,
  tagNames,
} from "./records.ts";
import { uuidOfText } from "./writing/fields.ts";

/** A field of an event, or one of its attributes or objects. */
export interface EventPart {
  /** Differs from one event to the next. */
  event: string;
  key: string;
  value: unknown;
  line: number;
}

const HEADER_FIELDS = new Set(["info", "uuid", "date", "timestamp", "distribution", "deleted", "threat_level_id"]);
const THREAT_LEVELS = new Map(Object.entries({ 1: "high", 2: "medium", 3: "low" }));
/** These are kept by themselves, or not at all. */
const NOT_IN_HEADER = new Set(["Attribute", "Object", "EventReport", "RelatedEvent", "__proto__"]);
/** XML gives each entry of these lists as a field of its own. */
const LISTS = new Set([...TAG_FIELDS, "ShadowAttribute", "CryptographicKey", "Note", "Opinion", "Relationship"]);

/** The fields of an event, without what it holds. */
class Header {
  readonly fields: JsonObject = {};
  readonly tags = new Set<string>();
  #whole: JsonObject | Buffer = {};

  set(key: string, value: unknown): void {
    if (NOT_IN_HEADER.has(key)) return;
    if (HEADER_FIELDS.has(key)) this.fields[key] = value;
    else if (TAG_FIELDS.includes(key)) for (const name of tagNames(value)) this.tags.add(name);
    else if (/^(orgc|SharingGroup)$/i.test(key)) this.fields[key.toLowerCase()] = objectOf(value).name;
    const whole = this.whole;
    if (LISTS.has(key) && isObject(value) && Array.isArray(whole[key])) whole[key].push(value);
    else whole[key] = LISTS.has(key) ? listOf(isEmpty(value) ? [] : value) : value;
  }

  get whole(): JsonObject {
    if (Buffer.isBuffer(this.#whole)) this.#whole = objectOf(JSON.parse(inflateRawSync(this.#whole).toString()));
    return this.#whole;
  }

  /** Galaxies make a header long, and a file may hold tens of thousands of headers. */
  pack(): void {
    if (Buffer.isBuffer(this.#whole) || listOf(this.#whole.Galaxy).length === 0) return;
    // The copy lets go of the far larger buffer that zlib wrote into.
    this.#whole = Buffer.from(deflateRawSync(JSON.stringify(this.#whole), { level: 1 }));
  }
}

/** An attribute that a search gave names its event in a field of its own. */
function eventKeyOf({ event, key, value }: EventPart): string {
  const named = key === "Attribute" || key === "Object" ? objectOf(value).Event : undefined;
  if (!isObject(named)) return event;
  return `named ${textOf(named.uuid) || JSON.stringify(named)}`;
}

class EventReader {
  readonly #headers = new Map<string, Header>();
  /** Of the events that were added. Null for an older version of an event. */
  readonly #inherited = new Map<string, Inherited | null>();
  readonly #versions = new Versions();
  readonly #attributes: AttributeReader;
  readonly #galaxies: Galaxies;
  readonly #keeper: Keeper;
  #surveyed?: Header;

  constructor(
    private readonly found: Findings,
    private readonly xid?: string,
  ) {
    this.#galaxies = new Galaxies(found);
    this.#keeper = new Keeper(found);
    this.#attributes = new AttributeReader(found, this.#galaxies);
  }

  survey(part: EventPart): void {
    const [key, record] = [eventKeyOf(part), objectOf(part.value)];
    const header = this.#headers.get(key) ?? new Header();
    this.#headers.set(key, header);
    if (header !== this.#surveyed && key === part.event) this.#surveyed?.pack();
    this.#surveyed = header;
    header.set(part.key, part.value);
    if (part.key === "Object") this.#attributes.surveyObject(record);
    if (part.key === "Attribute") this.#attributes.surveyAttribute(record);
    if (key === part.event) return;
    for (const [field, value] of Object.entries(objectOf(record.Event))) header.set(field, value);
    // A search gives an event's tags among those of its attributes.
    for (const { inherited, ...tag } of listOf(record.Tag).map(objectOf))
      if (isSet(inherited) && !header.tags.has(textOf(tag.name))) header.set("Tag", tag);
  }

  endSurvey(): void {
    for (const { fields } of this.#headers.values())
      this.#versions.survey(originOfRecord(fields), isSet(fields.deleted));
  }

  read(part: EventPart): void {
    const [{ key, line, value }, eventKey] = [part, eventKeyOf(part)];
    if (!this.#inherited.has(eventKey)) {
      this.#inherited.set(eventKey, this.#addEvent(line, this.#headers.get(eventKey)));
      this.#headers.delete(eventKey);
    }
    const [event, record] = [this.#inherited.get(eventKey), objectOf(value)];
    if (!event) return;
    const [{ name }, { given }] = [event, this.#attributes];
    given.clear();
    if (key === "Object" && isObject(value)) {
      this.#attributes.readObject(line, record, event);
      if (name) this.#keeper.keepObject(line, name, record, event, given);
    } else if (key === "Attribute" && !isEmpty(value)) {
      // A search gives the object around an attribute in the same way as its event.
      const outer = isObject(record.Object) ? inheritedFrom(this.found, record.Object, event) : event;
      this.#attributes.readAttribute(line, record, outer);
      if (name) this.#keeper.keepAttribute(line, name, record, outer, given);
    } else if (key === "EventReport" && name) {
      for (const report of listOf(value).filter(isObject)) this.#keeper.keepReport(line, name, report, event);
    } else if (key === "ShadowAttribute") {
      for (const { value: proposed } of listOf(value).filter(isObject))
        this.found.note(
          "Made no indicators of proposals, which the event's author has not accepted.",
          textOf(proposed),
        );
    }
  }

  #addEvent(line: number, { fields, tags, whole } = new Header()): Inherited | null {
    const [{ found }, name, origin] = [this, textOf(fields.info), originOfRecord(fields)];
    if (!this.#versions.isNewest(origin, isSet(fields.deleted))) {
      noteOlderVersion(found, name);
      return null;
    }
    const date = timeOf(fields.date);
    const inherited = inheritedFrom(found, { ...fields, Tag: [...tags, markingIn(name)?.name] }, { details: {} });
    inherited.date = date ?? timeOf(fields.timestamp);
    if (inherited.deletedAt !== undefined) {
      if (origin) found.retract(line, origin);
      found.note("Took back events that are marked as deleted.", name);
    }
    if (inherited.deletedAt !== undefined || (!name && !origin)) return inherited;
    const id = this.xid ?? `misp:${textOf(fields.uuid) || name}`;
    const attributes = contextOf(found, [
      ["Author", textOf(fields.orgc)],
      ["Threat level", THREAT_LEVELS.get(textOf(fields.threat_level_id)) ?? ""],
      ["Distribution", distributionOf(fields)?.name ?? ""],
      ["Sharing group", textOf(fields.sharinggroup)],
    ]);
    const own = date === undefined ? undefined : { eventDate: date };
    const links = this.#galaxies.linksOf(line, inherited.details);
    found.addGroup(line, { ...inherited.details, type: "Event", id, name, fields: own, attributes, links, origin });
    inherited.name = { uuid: origin?.id ?? uuidOfText(id), xid: groupLink(id).xid };
    this.#keeper.keepHeader(line, inherited.name, whole, inherited);
    return { ...inherited, details: { ...inherited.details, links: [groupLink(id)] } };
  }
}

/** XML writes an empty list as an empty element. */
const isEmpty = (value: unknown) => value === null || (typeof value === "string" && !value.trim());

export async function* readEvents(parts: () => AsyncIterable<EventPart[]>, found: Findings): AsyncGenerator<void> {
  const reader = new EventReader(found);
  yield* stepThrough(parts(), (part) => reader.survey(part));
  reader.endSurvey();
  yield* stepThrough(parts(), (part) => reader.read(part));
}

/** Reads one event that is in memory, as the group with this XID. The lines count the entries of `contents` from 1. */
export function readEvent(
  header: JsonObject,
  contents: [key: string, record: JsonObject][],
  xid: string,
  found: Findings,
) {
  const reader = new EventReader(found, xid);
  const parts = [
    ...Object.entries(header).map(([key, value]) => ({ event: "", key, value, line: 0 })),
    ...contents.map(([key, value], at) => ({ event: "", key, value, line: at + 1 })),
  ];
  for (const part of parts) reader.survey(part);
  reader.endSurvey();
  for (const part of parts) reader.read(part);
}
