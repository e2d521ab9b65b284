// Adds, edits and deletes the attributes and objects of an event.
import type { MispAttribute, MispObject } from "../../../formats/misp/writing/shapes.ts";
import { type JsonObject, textOf } from "../../../formats/reading/json-values.ts";
import { groupBy } from "../../../values/items.ts";
import { fold } from "../../../values/text.ts";
import type { AttributeOutcome, MispId, MispReader, SentRecord } from "../model.ts";
import type { EventFacts } from "../reading/headers.ts";
import { viewsOf } from "../reading/view.ts";
import { attributesNamed } from "../searching/by-name.ts";
import { findObject } from "../searching/contents.ts";
import { findAttribute, publicPart } from "../searching/search-attributes.ts";
import { invalidRecord } from "./checks.ts";
import { Merge, recordsIn } from "./merge.ts";
import {
  forbidden,
  inAttribute,
  inEvent,
  noSuch,
  type OpenEvent,
  openEvent,
  requireUnlocked,
  type Writing,
  writeIn,
} from "./open.ts";
import { editIndicator } from "./own-attributes.ts";
import { changed, dropOutdated, laterThan, raised, restate, retract, sourceOf } from "./restate.ts";

/** Saves all that was merged or, if any of it is wrong, nothing. */
export async function saveWhole(writing: Writing, event: OpenEvent, merge: Merge, what: string): Promise<void> {
  const [rejected] = merge.rejected;
  if (rejected) throw invalidRecord(what, rejected.errors);
  if (merge.contents.length === 0) return;
  const [refused] = (await restate(writing, changed(writing, event), merge.contents)).refused;
  if (refused) throw invalidRecord(what, { value: [refused.reason] });
}

const NOT_SHOWN = { value: ["It was saved, but names something that you are not cleared to see."] };

/** With `breakOnDuplicate: false`, a repeated attribute is an edit of the stored one. */
export const addAttributes = (
  reader: MispReader,
  eventId: MispId,
  attributes: readonly SentRecord[],
  { breakOnDuplicate = true } = {},
) =>
  inEvent(reader, eventId, async (writing, event): Promise<AttributeOutcome[]> => {
    const merge = new Merge(writing, requireUnlocked(event).facts.id);
    const outcomes = await merge.addAttributes(attributes);
    const twins = breakOnDuplicate ? [] : outcomes.flatMap(({ twin }) => twin ?? []);
    const stored = groupBy(
      await attributesNamed(writing, twins),
      ({ eventId, attribute }) => `${eventId} ${attribute.uuid}`,
    );
    for (const [at, { twin }] of outcomes.entries()) {
      const [hit] = stored.get(`${event.facts.id} ${twin}`) ?? [];
      const { value, timestamp, ...changes } = attributes[at] ?? {};
      if (hit) await merge.editAttribute(hit, changes);
    }
    if (merge.contents.length > 0) await restate(writing, changed(writing, event), merge.contents);
    const uuids = outcomes.map(({ attribute, errors, twin }) =>
      errors ? (breakOnDuplicate ? undefined : twin) : attribute.uuid,
    );
    const hits = await attributesNamed(
      writing,
      uuids.filter((uuid) => uuid !== undefined),
    );
    const saved = new Map(
      hits.filter((hit) => hit.eventId === event.facts.id).map((hit) => [fold(hit.attribute.uuid), hit]),
    );
    return outcomes.map(({ errors }, at) => {
      const hit = saved.get(fold(uuids[at] ?? ""));
      return hit ? { saved: publicPart(hit) } : { errors: errors ?? NOT_SHOWN };
    });
  });

/** Changes that are dated no later than the stored attribute are passed over. */
export const editAttribute = (reader: MispReader, id: MispId, changes: SentRecord): Promise<MispAttribute> =>
  inAttribute(reader, id, async (writing, hit) => {
    const [merge, event] = [
      new Merge(writing, hit.eventId),
      hit.record && requireUnlocked(await openEvent(writing, hit.eventId)),
    ];
    await merge.editAttribute(hit, changes);
    if (event) await saveWhole(writing, event, merge, "attribute");
    const { attribute } = (await findAttribute([writing], hit.attribute.uuid)) ?? hit;
    return { ...attribute, Sighting: undefined };
  });

/** Removes every version of these records, and what the event itself claimed under them. */
export async function purge(
  writing: Writing,
  event: OpenEvent & { facts: EventFacts },
  uuids: string[],
): Promise<void> {
  const [tx, source, ids] = [raised(writing), await sourceOf(writing, event), uuids.map((uuid) => uuid.toLowerCase())];
  await retract(tx, source, ids);
  await dropOutdated(tx, source.id, ids);
  await tx.db
    .deleteFrom("misp_record")
    .where(tx.engine.among("uuid", ids))
    .where("event_id", "=", event.facts.id)
    .execute();
}

/** An attribute that is made of an indicator is taken out of its event or, in a stand-in event, made inactive. */
export const deleteAttribute = (reader: MispReader, id: MispId, { hard = false } = {}): Promise<void> =>
  inAttribute(reader, id, async (writing, hit) => {
    if (!hit.record) return editIndicator(writing, hit, { deleted: true });
    const [event, merge] = [requireUnlocked(await openEvent(writing, hit.eventId)), new Merge(writing, hit.eventId)];
    const stored = await merge.openAttribute(hit);
    if (stored) Object.assign(stored, { deleted: true, timestamp: laterThan(writing, hit.attribute) });
    await restate(writing, changed(writing, event), merge.contents, { mayHide: true });
    if (hard) await purge(writing, event, [hit.attribute.uuid]);
  });

async function savedObject(writing: Writing, uuid = ""): Promise<MispObject> {
  const found = await findObject([writing], uuid);
  if (!found) throw invalidRecord("object", { Attribute: ["It names something that you are not cleared to see."] });
  return found.object;
}

export const addObject = (reader: MispReader, eventId: MispId, object: SentRecord): Promise<MispObject> =>
  inEvent(reader, eventId, async (writing, event) => {
    if (recordsIn(object.Attribute).length === 0)
      throw invalidRecord("object", { Attribute: ["It needs at least one attribute."] });
    const merge = new Merge(writing, requireUnlocked(event).facts.id);
    const [uuid] = await merge.objects([object]);
    if (!uuid && merge.rejected.length === 0)
      throw invalidRecord("object", { uuid: ["The event has an object with this UUID already."] });
    await saveWhole(writing, event, merge, "object");
    return savedObject(writing, uuid);
  });

export async function inObject<T>(
  reader: MispReader,
  id: MispId,
  work: (writing: Writing, event: OpenEvent & { facts: EventFacts }, object: MispObject) => Promise<T>,
) {
  const found = await findObject(viewsOf(reader), id);
  if (!found) throw noSuch("object", id);
  return writeIn(found.view, async (writing) => {
    const { object } = (await findObject([writing], id)) ?? {};
    if (!object) throw noSuch("object", id);
    return work(writing, requireUnlocked(await openEvent(writing, Number(object.event_id))), object);
  });
}

export const editObject = (reader: MispReader, id: MispId, changes: SentRecord): Promise<MispObject> =>
  inObject(reader, id, async (writing, event, { uuid }) => {
    const merge = new Merge(writing, event.facts.id);
    await merge.objects([{ ...changes, uuid }]);
    await saveWhole(writing, event, merge, "object");
    return savedObject(writing, uuid);
  });

export const deleteObject = (reader: MispReader, id: MispId, { hard = false } = {}): Promise<void> =>
  inObject(reader, id, async (writing, event, object) => {
    const merge = new Merge(writing, event.facts.id);
    const [stored = {} as JsonObject] = await merge.open([object.uuid]);
    const [members, shown] = [recordsIn(stored.Attribute), new Set(object.Attribute.map(({ uuid }) => fold(uuid)))];
    if (members.some(({ uuid, deleted }) => !deleted && !shown.has(fold(textOf(uuid)))))
      throw forbidden("Deleting this object needs a higher clearance than yours.");
    for (const record of [stored, ...members])
      Object.assign(record, { deleted: true, timestamp: laterThan(writing, record) });
    await restate(writing, changed(writing, event), merge.contents, { mayHide: true });
    if (hard) await purge(writing, event, [object.uuid, ...members.map(({ uuid }) => textOf(uuid))]);
  });
