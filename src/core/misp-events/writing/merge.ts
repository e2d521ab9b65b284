// Merges what a client sends into an event. Records are matched by UUID, and what it leaves out stays.
import { isSet, tagNames } from "../../../formats/misp/records.ts";
import { tagsIn } from "../../../formats/misp/writing/fields.ts";
import { isObject, type JsonObject, listOf, textOf } from "../../../formats/reading/json-values.ts";
import { fold } from "../../../values/text.ts";
import type { FieldErrors } from "../model.ts";
import type { Hit } from "../reading/hit.ts";
import { attributesNamed, attributesWithValues } from "../searching/by-name.ts";
import { contentsOf, findObject } from "../searching/contents.ts";
import { type Checked, checkAttributes, completed, errorsIn, secondsIn, takenUuids, UUID_TAKEN } from "./checks.ts";
import type { Writing } from "./open.ts";
import { editIndicator, overrulePerson } from "./own-attributes.ts";
import { type Content, laterThan, storedContents } from "./restate.ts";

export const recordsIn = (list: unknown): JsonObject[] => listOf(list).filter(isObject);
const uuidOf = (record: JsonObject) => textOf(record.uuid).toLowerCase();

const FLAGS = new Set(["to_ids", "deleted", "disable_correlation", "published"]);
const sameText = (field: string, one: unknown, other: unknown) =>
  FLAGS.has(field)
    ? isSet(one) === isSet(other)
    : typeof one === "object" && one
      ? JSON.stringify(one) === JSON.stringify(other)
      : textOf(one) === textOf(other);

/**
 * A client sends back what it was shown, which includes what people changed here. Only its differences from that are
 * its word. Tags are only ever added.
 */
export function differences(sent: JsonObject, shown: JsonObject, fields: readonly string[]): JsonObject {
  const changes = fields.filter((field) => sent[field] !== undefined && !sameText(field, sent[field], shown[field]));
  const held = new Set(tagNames(shown.Tag).map(fold));
  const Tag = tagsIn(sent).filter(({ name, inherited }) => !held.has(fold(name)) && !inherited);
  return { ...Object.fromEntries(changes.map((field) => [field, sent[field]])), ...(Tag.length > 0 && { Tag }) };
}

export const withChanges = (stored: JsonObject, changes: JsonObject): JsonObject => ({
  ...stored,
  ...changes,
  Tag: [...tagsIn(stored), ...listOf(changes.Tag)],
});

const SHARED_FIELDS = ["comment", "distribution", "sharing_group_id", "first_seen", "last_seen", "deleted"];
const ATTRIBUTE_FIELDS = [
  ...SHARED_FIELDS,
  "type",
  "category",
  "value",
  "to_ids",
  "disable_correlation",
  "object_relation",
  "data",
];
const OBJECT_FIELDS = [...SHARED_FIELDS, "name", "meta-category", "description", "template_uuid", "template_version"];
const REPORT_FIELDS = ["name", "content", "distribution", "sharing_group_id", "deleted"];

export const isStale = (sent: JsonObject, shown: JsonObject) =>
  (secondsIn(sent) ?? Number.POSITIVE_INFINITY) <= Number(shown.timestamp);

/** Scripts compare this sentence, so it is MISP's. */
const REPEATED: FieldErrors = { value: ["A similar attribute already exists for this event."] };
const likenessOf = ({ type, category, value }: JsonObject) => JSON.stringify([type, category, fold(textOf(value))]);

const REMARKS = [...SHARED_FIELDS, "to_ids", "data"];
const addsNothing = (repeat: JsonObject, first: JsonObject) =>
  Object.keys(differences(repeat, { comment: "", ...first }, REMARKS)).length === 0;

const isHash = ({ type }: JsonObject) => /(^|\|)(md5|sha1|sha256)$|^malware-sample$/.test(textOf(type));

const REFERENCE_FIELDS = ["relationship_type", "comment", "deleted"];

export class Merge {
  readonly rejected: { value: string; errors: FieldErrors }[] = [];
  readonly #contents = new Map<string, Content>();

  /** A new event has no id. */
  constructor(
    private readonly writing: Writing,
    private readonly eventId = 0,
  ) {}

  /** The records that have changed. */
  get contents(): Content[] {
    return [...this.#contents.values()];
  }

  /** Gives the stored records with these UUIDs, to be changed in place. They count as changed. */
  async open(uuids: readonly string[]): Promise<JsonObject[]> {
    const closed = uuids.filter((uuid) => !this.#contents.has(fold(uuid)));
    for (const content of closed.length > 0 ? await storedContents(this.writing, this.eventId, { uuids: closed }) : [])
      this.#contents.set(uuidOf(content[1]), content);
    return uuids.map((uuid) => this.#contents.get(fold(uuid))?.[1]).filter(isObject);
  }

  /** The stored record of an attribute, inside its object if it has one. */
  async openAttribute({ attribute, object }: Hit): Promise<JsonObject | undefined> {
    const [record] = await this.open([object?.uuid ?? attribute.uuid]);
    if (record && object) record.timestamp = laterThan(this.writing, record);
    return object ? recordsIn(record?.Attribute).find((member) => uuidOf(member) === fold(attribute.uuid)) : record;
  }

  #reject(record: JsonObject, errors: FieldErrors): void {
    this.rejected.push({ value: textOf(record.value ?? record.name), errors });
  }

  /**
   * `twin` is the stored attribute that one repeats. Scripts expect no error for a repeat inside a whole event, so with
   * `isWholeEvent` one that adds nothing is passed over, and a new event keeps the others, as an import does.
   */
  async addAttributes(sent: readonly JsonObject[], isWholeEvent = false): Promise<(Checked & { twin?: string })[]> {
    const checked = await checkAttributes(this.writing, sent, true);
    const isRival = ({ eventId, object, attribute }: Hit) => eventId === this.eventId && !object && !attribute.deleted;
    const values = checked.flatMap(({ attribute, errors }) => (errors ? [] : textOf(attribute.value)));
    const rivals = this.eventId ? await attributesWithValues(this.writing, values, isRival) : [];
    const twins = new Map<string, JsonObject>(rivals.map(({ attribute }) => [likenessOf(attribute), attribute]));
    return checked.map(({ attribute, errors: wrong }) => {
      const first = wrong || attribute.deleted ? undefined : twins.get(likenessOf(attribute));
      if (first && isWholeEvent && addsNothing(attribute, first)) return { attribute, twin: textOf(first.uuid) };
      const twin = first && (this.eventId || !isWholeEvent) ? textOf(first.uuid) : undefined;
      const errors = wrong ?? (twin ? REPEATED : this.#contents.has(uuidOf(attribute)) ? UUID_TAKEN : undefined);
      if (errors) this.#reject(attribute, errors);
      else this.#contents.set(uuidOf(attribute), ["Attribute", attribute]);
      if (!errors && !attribute.deleted) twins.set(likenessOf(attribute), attribute);
      return { attribute, errors, twin };
    });
  }

  async editAttribute(hit: Hit, sent: JsonObject): Promise<void> {
    const changes = differences(sent, hit.attribute, ATTRIBUTE_FIELDS);
    if (isStale(sent, hit.attribute) || Object.keys(changes).length === 0) return;
    if (!hit.record) return editIndicator(this.writing, hit, changes);
    const timestamp = sent.timestamp ?? laterThan(this.writing, hit.attribute);
    const [{ errors, attribute }] = (await checkAttributes(
      this.writing,
      [{ ...hit.attribute, ...changes, timestamp }],
      false,
    )) as [Checked];
    // A value that was imported is not checked again for the sake of a new comment.
    const isOfChange = (field: string) =>
      field in changes ||
      field === "timestamp" ||
      (field === "value" && "type" in changes) ||
      (field === "type" && "category" in changes);
    if (errors && Object.keys(errors).some(isOfChange)) return this.#reject(attribute, errors);
    const stored = await this.openAttribute(hit);
    if (!stored)
      return this.#reject(attribute, { uuid: ["Its indicator has been deleted. Add it as a new attribute."] });
    const value = "value" in changes ? { value: attribute.value } : {};
    Object.assign(stored, withChanges(stored, { ...changes, ...value, timestamp: attribute.timestamp }));
    if ("value" in changes) return;
    const members = hit.object ? recordsIn(this.#contents.get(fold(hit.object.uuid))?.[1].Attribute) : [];
    // The hashes of an object are one File, which is for detection as long as one of them is.
    const isStillAccused =
      isHash(stored) && members.some((one) => isHash(one) && isSet(one.to_ids) && !isSet(one.deleted));
    const isCleared = "to_ids" in changes && !isSet(changes.to_ids) && !isStillAccused;
    await overrulePerson(this.writing, hit, { ...(isCleared && { to_ids: false }), comment: changes.comment });
  }

  /** Edits those that the event has, and gives the others. */
  async #editKnown(sent: readonly JsonObject[]): Promise<JsonObject[]> {
    const hits = this.eventId ? await attributesNamed(this.writing, sent.map(uuidOf).filter(Boolean)) : [];
    const known = new Map(
      hits.filter(({ eventId }) => eventId === this.eventId).map((hit) => [fold(hit.attribute.uuid), hit]),
    );
    for (const one of sent) {
      const hit = known.get(uuidOf(one));
      if (hit) await this.editAttribute(hit, one);
    }
    return sent.filter((one) => !known.has(uuidOf(one)));
  }

  async attributes(sent: readonly JsonObject[]): Promise<void> {
    await this.addAttributes(await this.#editKnown(sent), true);
  }

  /** Gives the UUIDs of the new objects. */
  async objects(sent: readonly JsonObject[]): Promise<string[]> {
    const taken = await takenUuids(this.writing, sent.map(uuidOf));
    const [members, added] = [new Map<JsonObject, JsonObject>(), [] as string[]];
    for (const one of sent) {
      const shown = taken.has(uuidOf(one)) ? (await findObject([this.writing], uuidOf(one)))?.object : undefined;
      const isKnown = shown !== undefined && Number(shown.event_id) === this.eventId;
      const isTaken = !isKnown && (taken.has(uuidOf(one)) || this.#contents.has(uuidOf(one)));
      const errors = errorsIn(one, isKnown ? [] : ["name"]) ?? (isTaken ? UUID_TAKEN : undefined);
      if (errors) {
        this.#reject(one, errors);
        continue;
      }
      const fresh = isKnown ? await this.#editKnown(recordsIn(one.Attribute)) : recordsIn(one.Attribute);
      const object = isKnown
        ? await this.#editObject(shown, one, fresh.length > 0)
        : { ...completed(this.writing, one), Attribute: [] };
      if (!object) continue;
      object.ObjectReference = recordsIn(object.ObjectReference).map((reference) => completed(this.writing, reference));
      this.#contents.set(uuidOf(object), ["Object", object]);
      if (!isKnown) added.push(uuidOf(object));
      for (const member of fresh) members.set(member, object);
    }
    const holders = [...members.values()];
    for (const [at, { attribute, errors }] of (
      await checkAttributes(this.writing, [...members.keys()], true)
    ).entries()) {
      if (errors) this.#reject(attribute, errors);
      else (holders[at]?.Attribute as JsonObject[] | undefined)?.push(attribute);
    }
    return added;
  }

  async #editObject(shown: JsonObject, sent: JsonObject, gainsMembers: boolean): Promise<JsonObject | undefined> {
    const changes = isStale(sent, shown) ? {} : differences(sent, shown, OBJECT_FIELDS);
    const held = new Map(recordsIn(shown.ObjectReference).map((reference) => [uuidOf(reference), reference]));
    const [references, edits] = [[] as JsonObject[], new Map<string, JsonObject>()];
    for (const reference of recordsIn(sent.ObjectReference)) {
      const known = uuidOf(reference) && held.get(uuidOf(reference));
      const edit = known && !isStale(sent, shown) ? differences(reference, known, REFERENCE_FIELDS) : {};
      if (!known) references.push(reference);
      else if (Object.keys(edit).length > 0)
        edits.set(uuidOf(reference), { ...edit, timestamp: laterThan(this.writing, known) });
    }
    if (Object.keys(changes).length + references.length + edits.size === 0 && !gainsMembers) return undefined;
    const [stored] = await this.open([uuidOf(shown)]);
    const kept = recordsIn(stored?.ObjectReference).map((reference) => ({
      ...reference,
      ...edits.get(uuidOf(reference)),
    }));
    // One that is stored but not shown, such as a deleted one, is not added a second time.
    const isNew = (reference: JsonObject) =>
      !uuidOf(reference) || !kept.some((one) => uuidOf(one) === uuidOf(reference));
    const ObjectReference = [...kept, ...references.filter(isNew)];
    return stored && Object.assign(stored, changes, { ObjectReference, timestamp: laterThan(this.writing, shown) });
  }

  async reports(sent: readonly JsonObject[]): Promise<void> {
    if (sent.length === 0) return;
    const [taken, shown] = [await takenUuids(this.writing, sent.map(uuidOf)), new Map<string, JsonObject>()];
    for await (const reports of contentsOf(this.writing, this.eventId, { deleted: "both" }, {}).EventReport)
      for (const report of reports) shown.set(uuidOf(report), report);
    for (const one of sent) {
      const known = shown.get(uuidOf(one));
      const errors =
        errorsIn(one, known ? [] : ["name"]) ?? (!known && taken.has(uuidOf(one)) ? UUID_TAKEN : undefined);
      const changes = known && !isStale(one, known) ? differences(one, known, REPORT_FIELDS) : {};
      if (errors) this.#reject(one, errors);
      if (errors || (known && Object.keys(changes).length === 0)) continue;
      const report = completed(this.writing, known ? { ...known, ...changes, timestamp: one.timestamp } : one);
      this.#contents.set(uuidOf(report), ["EventReport", report]);
    }
  }

  /** The other records of the event too, which inherit from a header that has changed. */
  async all(onlyOwn: boolean): Promise<void> {
    for (const content of await storedContents(this.writing, this.eventId, { onlyOwn }))
      if (!this.#contents.has(uuidOf(content[1]))) this.#contents.set(uuidOf(content[1]), content);
  }
}
