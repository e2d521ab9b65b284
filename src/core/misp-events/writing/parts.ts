// Adds, edits and deletes the reports of an event, and the references of an object.
import { randomUUID } from "node:crypto";
import { type JsonObject, textOf } from "../../../formats/reading/json-values.ts";
import { fold } from "../../../values/text.ts";
import type { MispId, MispReader, SentRecord } from "../model.ts";
import { viewsOf } from "../reading/view.ts";
import { findObject } from "../searching/contents.ts";
import { findReference, findReport } from "../searching/parts.ts";
import { findAttribute } from "../searching/search-attributes.ts";
import { inObject, purge, saveWhole } from "./attributes.ts";
import { errorsIn, invalidRecord, takenUuids, UUID_TAKEN } from "./checks.ts";
import { Merge, recordsIn } from "./merge.ts";
import { inEvent, noSuch, requireUnlocked, type Writing } from "./open.ts";
import { changed, laterThan, restate } from "./restate.ts";

async function savedReport(writing: Writing, uuid: string): Promise<JsonObject> {
  const found = await findReport([writing], uuid);
  if (!found) throw invalidRecord("report", { content: ["It names something that you are not cleared to see."] });
  return found.report;
}

export const addReport = (reader: MispReader, eventId: MispId, sent: SentRecord): Promise<JsonObject> =>
  inEvent(reader, eventId, async (writing, event) => {
    const [merge, uuid] = [new Merge(writing, requireUnlocked(event).facts.id), textOf(sent.uuid) || randomUUID()];
    if ((await takenUuids(writing, [uuid])).size > 0) throw invalidRecord("report", UUID_TAKEN);
    await merge.reports([{ distribution: "5", content: "", ...sent, uuid }]);
    await saveWhole(writing, event, merge, "report");
    return savedReport(writing, uuid);
  });

/** With `hard`, nothing of the report is kept afterwards. */
export async function editReport(reader: MispReader, id: MispId, changes: SentRecord, { hard = false } = {}) {
  const found = await findReport(viewsOf(reader), id);
  if (!found) throw noSuch("report", id);
  const uuid = textOf(found.report.uuid);
  return inEvent({ scopes: [found.view.scope] }, textOf(found.report.event_id), async (writing, event) => {
    const merge = new Merge(writing, requireUnlocked(event).facts.id);
    if (!(await findReport([writing], uuid))) throw noSuch("report", id);
    await merge.reports([{ ...changes, uuid }]);
    await saveWhole(writing, event, merge, "report");
    const report = await savedReport(writing, uuid);
    if (hard) await purge(writing, event, [uuid]);
    return report;
  });
}

/** What it refers to must be an object or an attribute of the same event. */
export const addReference = (reader: MispReader, objectId: MispId, sent: SentRecord): Promise<JsonObject> =>
  inObject(reader, objectId, async (writing, event, object) => {
    const errors = errorsIn(sent, ["referenced_uuid", "relationship_type"]);
    if (errors) throw invalidRecord("reference", errors);
    const named = textOf(sent.referenced_uuid);
    const other = (await findObject([writing], named))?.object;
    const target = other ?? (await findAttribute([writing], named))?.attribute;
    if (target?.event_id !== object.event_id) throw noSuch("object or attribute in this event with the id", named);
    const reference = {
      uuid: textOf(sent.uuid) || randomUUID(),
      object_uuid: object.uuid,
      referenced_uuid: target.uuid,
      referenced_type: other ? "1" : "0",
      relationship_type: textOf(sent.relationship_type),
      comment: textOf(sent.comment),
      deleted: false,
    };
    const merge = new Merge(writing, event.facts.id);
    await merge.objects([{ uuid: object.uuid, ObjectReference: [reference] }]);
    await saveWhole(writing, event, merge, "reference");
    const saved = (await findObject([writing], object.uuid))?.object.ObjectReference;
    return saved?.find(({ uuid }) => fold(textOf(uuid)) === fold(reference.uuid)) ?? reference;
  });

export async function deleteReference(reader: MispReader, id: MispId, { hard = false } = {}): Promise<void> {
  const found = await findReference(viewsOf(reader), id);
  if (!found) throw noSuch("reference", id);
  await inObject(reader, found.object.id, async (writing, event, object) => {
    const merge = new Merge(writing, event.facts.id);
    const [stored = {} as JsonObject] = await merge.open([object.uuid]);
    const timestamp = laterThan(writing, object);
    const ObjectReference = recordsIn(stored.ObjectReference).flatMap((one) => {
      if (one.uuid !== found.reference.uuid) return one;
      return hard ? [] : { ...one, deleted: true, timestamp };
    });
    Object.assign(stored, { ObjectReference, timestamp });
    await restate(writing, changed(writing, event), merge.contents, { mayHide: true });
  });
}
