// MISP events, however they are written. Each becomes an Event that its indicators link to.
import { File } from "../../values/indicators/indicator-types.ts";
import type { Recognised } from "../../values/indicators/recognise.ts";
import { readDate } from "../reading/dates.ts";
import { DetailReader, type Details } from "../reading/details.ts";
import type { Findings } from "../reading/findings.ts";
import { type JsonObject, listOf, objectOf, textOf } from "../reading/json-values.ts";
import { claimOf } from "../reading/type-names.ts";
import { readTypedValue } from "../reading/typed-value.ts";

/** A field of an event, or one of its attributes or objects. */
export interface EventPart {
  /** Differs from one event to the next. */
  event: string;
  key: string;
  value: unknown;
  line: number;
}

const HEADER_KEYS = new Set(["info", "uuid", "date", "Orgc"]);
/** Objects whose attributes are about someone else than the attacker. */
const CONTEXT_OBJECT =
  /^(report|virustotal-|whois|x509|victim|person|organization|annotation|microblog|vulnerability)|-section$/;
const CONTEXT_RELATION = /^(to|cc|bcc|reference|permalink|link|scheme|tld|subdomain|domain_without_tld|resource_path)$/;

const isSet = (flag: unknown) => flag === true || flag === 1 || flag === "1" || flag === "true";
const tagNames = (tags: unknown) => listOf(tags).map((tag) => objectOf(tag).name);

/** An event's tags, its TLP among them, come after its attributes, so this reads one event ahead. */
async function* headersOf(parts: AsyncIterable<EventPart[]>): AsyncGenerator<JsonObject> {
  let current: { event: string; header: JsonObject; tags: unknown[] } | undefined;
  for await (const group of parts) {
    for (const { event, key, value } of group) {
      if (current?.event !== event) {
        if (current) yield { ...current.header, Tag: current.tags };
        current = { event, header: {}, tags: [] };
      }
      if (HEADER_KEYS.has(key)) current.header[key] = value;
      if (key === "Tag") current.tags = current.tags.concat(listOf(value)).slice(0, 1000);
    }
  }
  if (current) yield { ...current.header, Tag: current.tags };
}

function addEvent(found: Findings, line: number, header: JsonObject): Details {
  const { details } = new DetailReader(found).addTags(tagNames(header.Tag));
  const [name, date] = [textOf(header.info), readDate(textOf(header.date))];
  if (!name && !header.uuid) return details;
  const id = `misp:${textOf(header.uuid) || name}`;
  const fields = typeof date === "number" ? { eventDate: date } : undefined;
  return { ...details, links: [found.addGroup(line, { type: "Event", id, name, fields, ...details })] };
}

function valuesOf(found: Findings, line: number, attribute: JsonObject): Recognised[] {
  const [type, value] = [textOf(attribute.type), textOf(attribute.value).trim()];
  const isAnalysis = attribute.category === "External analysis" && !isSet(attribute.to_ids) && claimOf(type) !== File;
  if (isSet(attribute.deleted)) found.note("Skipped attributes that are marked as deleted.", value);
  else if (isAnalysis) found.note("Skipped references to outside analysis.", value);
  else if (/^whois-|^dns-soa/.test(type) && !isSet(attribute.to_ids)) found.skipType(type, value);
  else return readTypedValue(found, line, type, value);
  return [];
}

function detailsOf(found: Findings, record: JsonObject, inherited: Details): Details {
  const reader = new DetailReader(found, inherited).addTags(tagNames(record.Tag));
  return reader.set("description", record.comment).set("firstSeen", record.first_seen).set("lastSeen", record.last_seen)
    .details;
}

function addValues(found: Findings, line: number, values: Recognised[], attributes: JsonObject[], inherited: Details) {
  if (values.length === 0) return;
  const reader = new DetailReader(
    found,
    attributes.reduce((all: Details, one) => detailsOf(found, one, all), inherited),
  );
  if (attributes.every(({ to_ids }) => to_ids !== undefined && !isSet(to_ids))) {
    reader.set("tags", "misp:not-for-detection");
    found.note("Tagged misp:not-for-detection the attributes whose to_ids flag is off.", values[0]?.value.summary);
  }
  found.add(line, values, reader.details);
}

function readObject(found: Findings, line: number, object: JsonObject, event: Details) {
  if (isSet(object.deleted)) return;
  const isContext = CONTEXT_OBJECT.test(textOf(object.name));
  const attributes = listOf(object.Attribute).map(objectOf);
  const inherited = detailsOf(found, object, event);
  const hashes: { values: Recognised[]; attributes: JsonObject[] } = { values: [], attributes: [] };
  for (const attribute of attributes) {
    const relation = textOf(attribute.object_relation);
    // A URL object repeats the host of its URL.
    const isPartOfUrl =
      object.name === "url" && /^(domain|host)$/.test(relation) && attributes.some(({ type }) => type === "url");
    if (
      isPartOfUrl ||
      ((isContext || CONTEXT_RELATION.test(relation)) && !isSet(attribute.to_ids)) ||
      /-section$/.test(textOf(object.name))
    ) {
      found.note("Skipped attributes that only describe an object.", textOf(attribute.value));
      continue;
    }
    const values = valuesOf(found, line, attribute);
    if (values[0]?.type !== File) addValues(found, line, values, [attribute], inherited);
    else {
      hashes.values.push(...values);
      hashes.attributes.push(attribute);
    }
  }
  addValues(found, line, hashes.values, hashes.attributes, inherited);
}

export async function* readEvents(parts: () => AsyncIterable<EventPart[]>, found: Findings): AsyncGenerator<void> {
  const headers = headersOf(parts());
  let current: { event: string; details: Details } | undefined;
  try {
    for await (const group of parts()) {
      for (const { event, key, value, line } of group) {
        if (current?.event !== event)
          current = { event, details: addEvent(found, line, (await headers.next()).value ?? {}) };
        const record = objectOf(value);
        if (key === "Object") readObject(found, line, record, current.details);
        if (key === "Attribute") addValues(found, line, valuesOf(found, line, record), [record], current.details);
      }
      yield;
    }
  } finally {
    await headers.return(undefined);
  }
}
