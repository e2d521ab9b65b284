// Keeps each record of an event as it was sent, beside the indicators that it gives, so that it can go out whole.
import { oneLine } from "../../io/text.ts";
import type { MispPart, MispRecord, Origin } from "../../values/drafts.ts";
import { keyOf } from "../../values/indicators/indicator-value.ts";
import type { Recognised } from "../../values/indicators/recognise.ts";
import { idInViaTag } from "../../values/via.ts";
import { levelOfLabel } from "../reading/details.ts";
import { Findings } from "../reading/findings.ts";
import { isObject, type JsonObject, listOf, objectOf, textOf } from "../reading/json-values.ts";
import { timeOf } from "../reading/typed/versions.ts";
import { type Inherited, inheritedFrom, isSet, originOfObject, originOfRecord } from "./records.ts";
import { keysMentionedIn, keysOfValue } from "./value-keys.ts";
import { uuidOfText } from "./writing/fields.ts";
import { halvesOfValue } from "./writing/write-events.ts";

/** For each attribute that gave indicators: those, and the id that they were claimed under. */
export type Given = Map<JsonObject, { values: Recognised[]; origin?: Origin }>;

export type EventName = MispRecord["event"];

/** The sending server's own ids, and what it worked out from its other data. Neither is part of the event. */
const LOCAL_FIELDS = new Set([
  ...["id", "event_id", "object_id", "org_id", "orgc_id", "Org", "attribute_count", "value1", "value2", "event_uuid"],
  ...["Event", "Object", "Attribute", "RelatedEvent", "RelatedAttribute", "Feed", "Server", "warnings", "decay_score"],
  ...["referenced_id", "data"],
]);

function ownFields(record: JsonObject): JsonObject {
  const fields: JsonObject = {};
  for (const name in record) if (!LOCAL_FIELDS.has(name) && name !== "__proto__") fields[name] = record[name];
  // The way that a record came is kept with its claim, and is told anew when it goes out.
  if (Array.isArray(fields.Tag)) fields.Tag = fields.Tag.filter((tag) => !idInViaTag(textOf(objectOf(tag).name)));
  return fields;
}

const uuidIn = (record: JsonObject) => originOfRecord(record)?.id;

const MAX_MENTIONS = 100;

export class Keeper {
  /** Markings are read a second time here, which must not count twice in the notes. */
  readonly #unheard: Findings;

  constructor(private readonly found: Findings) {
    this.#unheard = new Findings(found.options);
  }

  keepHeader(line: number, event: EventName, header: JsonObject, inherited: Inherited): void {
    const { orgc, ...fields } = ownFields(header);
    this.#keep(line, event, "event", event.uuid, orgc ? { Orgc: orgc, ...fields } : fields, inherited);
  }

  keepReport(line: number, event: EventName, report: JsonObject, outer: Inherited): void {
    const uuid = uuidIn(report) ?? uuidOfText(event.uuid + JSON.stringify(report));
    this.#keep(line, event, "report", uuid, ownFields(report), this.#inside(outer, report));
  }

  keepObject(line: number, event: EventName, object: JsonObject, outer: Inherited, given: Given): void {
    const [uuid, inherited] = [
      uuidIn(object) ?? uuidOfText(event.uuid + JSON.stringify(object)),
      this.#inside(outer, object),
    ];
    const fields = ownFields(object);
    // A reference comes with a copy of what it names, which would not follow when that is hidden or deleted.
    if (fields.ObjectReference) fields.ObjectReference = listOf(fields.ObjectReference).filter(isObject).map(ownFields);
    this.#keep(line, event, "object", uuid, fields, inherited, { version: originOfObject(object)?.version ?? 0 });
    for (const member of listOf(object.Attribute).map(objectOf))
      this.keepAttribute(line, event, member, inherited, given, uuid);
  }

  keepAttribute(
    line: number,
    event: EventName,
    attribute: JsonObject,
    outer: Inherited,
    given: Given,
    objectUuid?: string,
  ): void {
    const [type, value] = [oneLine(textOf(attribute.type), 100).toLowerCase(), textOf(attribute.value)];
    const [{ values = [], origin } = {}, only] = [given.get(attribute), this.found.options.type];
    // An attribute that names a value which the sender did not want must not bring that value in after all.
    if (!type || (only && values.some((one) => one.type.name !== only.name))) return;
    const fields = ownFields(attribute);
    fields.to_ids ??= values.length > 0;
    if (Array.isArray(fields.Tag)) fields.Tag = fields.Tag.filter((tag) => !isSet(objectOf(tag).inherited));
    const gives = values.flatMap((one) => one.value.keys.map((key): [string, string] => [one.type.name, key]));
    const texts = new Set([value, ...halvesOfValue({ type, value })]);
    const named =
      values.length > 0 && texts.size === 1
        ? [keyOf(oneLine(value, 10_000))]
        : [...texts]
            .flatMap(keysOfValue)
            .concat(values.length > 0 ? [] : keysMentionedIn(value).slice(0, MAX_MENTIONS));
    const uuid =
      uuidIn(attribute) ??
      uuidOfText(JSON.stringify([event.uuid, objectUuid, type, value, attribute.category, attribute.object_relation]));
    this.#keep(line, event, "attribute", uuid, fields, this.#inside(outer, attribute), {
      objectUuid,
      attributeType: type,
      data: /^[\w+/=\s-]+$/.test(textOf(attribute.data)) ? textOf(attribute.data) : undefined,
      claimedAs: origin?.id,
      gives,
      keys: [...new Set(named)].filter((key) => !gives.some(([, own]) => own === key)),
    });
  }

  #inside(outer: Inherited, { comment, first_seen, last_seen, ...markings }: JsonObject): Inherited {
    return inheritedFrom(this.#unheard, markings, outer);
  }

  #keep(
    line: number,
    event: EventName,
    part: MispPart,
    uuid: string,
    fields: JsonObject,
    { details, isRestricted, deletedAt }: Inherited,
    more?: Partial<MispRecord>,
  ): void {
    if (this.found.isEcho(details)) return;
    const timestamp = timeOf(fields.timestamp);
    this.found.keep(line, {
      kind: "misp",
      part,
      event,
      uuid,
      version: timestamp ?? 0,
      timestamp,
      json: JSON.stringify(fields),
      level: levelOfLabel(details.labels?.[0]),
      isRestricted,
      isDeleted: deletedAt !== undefined || undefined,
      ...more,
    });
  }
}
