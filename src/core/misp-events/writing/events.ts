// Adds, edits, publishes and deletes events.
import { sql } from "kysely";
import { isSet, tagNames } from "../../../formats/misp/records.ts";
import { type JsonObject, textOf } from "../../../formats/reading/json-values.ts";
import { markingIn } from "../../../formats/reading/typed/markings.ts";
import { oneLine } from "../../../io/text.ts";
import { parseTime } from "../../../values/time.ts";
import { groupTypeNamed } from "../../../values/types/group-types.ts";
import { tryItem } from "../../access/read-gate.ts";
import type { CallerScope } from "../../access/scope.ts";
import { note } from "../../access/write-gate.ts";
import { XID_KEY, xidKey } from "../../claims/entry.ts";
import { updateGroup } from "../../items/groups.ts";
import { deleteItem } from "../../items/items.ts";
import { type MispId, type MispReader, MispRefusal, type SavedEvent, type SentRecord } from "../model.ts";
import { eventIdsNamed, loadEvents } from "../reading/headers.ts";
import { viewIn } from "../reading/view.ts";
import { viewEvent } from "../searching/search-events.ts";
import { checkHeader, completed, secondsIn, takenUuids, todayOf } from "./checks.ts";
import { retagImported } from "./imported-tags.ts";
import { differences, isStale, Merge, recordsIn, withChanges } from "./merge.ts";
import { forbidden, inEvent, noSuch, nowOf, type OpenEvent, requireUnlocked, type Writing, writeIn } from "./open.ts";
import { changed, dropClaims, dropOwnLinks, raised, restate, retract, sourceOf } from "./restate.ts";

async function mergeAndSave(
  writing: Writing,
  event: OpenEvent,
  merge: Merge,
  sent: JsonObject,
  inherits?: "own" | "all",
) {
  await merge.attributes(recordsIn(sent.Attribute));
  await merge.objects(recordsIn(sent.Object));
  await merge.reports(recordsIn(sent.EventReport));
  if (inherits) await dropOwnLinks(writing, event);
  if (inherits) await merge.all(inherits === "own");
  const { refused } = await restate(writing, event, merge.contents);
  const unwritten = refused.map(({ record, reason }) => ({
    value: textOf(record.value ?? record.name),
    errors: { value: [reason] },
  }));
  return {
    uuid: textOf(event.header.uuid),
    rejected: [...merge.rejected, ...unwritten],
    scope: writing.scope.owner.id,
  };
}

async function saved(
  scopes: MispReader["scopes"],
  { uuid, rejected, scope }: Awaited<ReturnType<typeof mergeAndSave>>,
): Promise<SavedEvent> {
  const found = await viewEvent({ scopes: scopes.filter(({ owner }) => owner.id === scope) }, uuid);
  if (!found) throw noSuch("event", uuid);
  return { ...found, rejected };
}

async function checkIsNew(writing: Writing, uuid: string): Promise<void> {
  const { db, owner } = writing.scope;
  const [shown] = (await loadEvents(writing, await eventIdsNamed(writing, [uuid]))).keys();
  const group = db
    .selectFrom("item_key")
    .select("item_id")
    .where("owner_id", "=", owner.id)
    .where("type", "=", XID_KEY);
  if (
    shown ||
    (await takenUuids(writing, [uuid])).size > 0 ||
    (await group.where("key", "=", xidKey(`misp:${uuid}`)).executeTakeFirst())
  )
    throw new MispRefusal(
      "exists",
      "An event with this UUID is stored already. Edit that one.",
      undefined,
      shown ? String(shown) : undefined,
    );
  const { rows } =
    await sql`select 1 from origin cross join source where origin.owner_id = ${owner.id} and origin.origin = ${uuid.toLowerCase()}
    and origin.retracted = 1 and source.id = origin.source_id and source.kind = 'event'`.execute(db);
  if (rows.length > 0)
    throw new MispRefusal("blocked", "An event with this UUID was deleted, so the UUID cannot be used again.");
}

const publication = (writing: Writing, published: boolean) => ({
  published,
  ...(published && { publish_timestamp: nowOf(writing) }),
});

export async function addEvent(scope: CallerScope, sent: SentRecord): Promise<SavedEvent> {
  const result = await writeIn(viewIn(scope), async (writing) => {
    const { Attribute, Object: _objects, EventReport, deleted, ...fields } = sent;
    checkHeader(fields);
    const header: JsonObject = { ...completed(writing, fields), ...publication(writing, isSet(sent.published)) };
    if (Number(sent.publish_timestamp) > 0) header.publish_timestamp = textOf(sent.publish_timestamp);
    header.date ||= todayOf(writing);
    await checkIsNew(writing, textOf(header.uuid));
    return mergeAndSave(writing, { xid: `misp:${header.uuid}`, header }, new Merge(writing), sent);
  });
  return saved([scope], result);
}

const HEADER_FIELDS = [
  "info",
  "date",
  "threat_level_id",
  "analysis",
  "distribution",
  "sharing_group_id",
  "extends_uuid",
  "disable_correlation",
];

/** Which records must be stated again after these changes to the header. A marking must reach imported ones too. */
export function inheritorsOf(changes: JsonObject): "own" | "all" | undefined {
  if (
    "distribution" in changes ||
    [textOf(changes.info), ...tagNames(changes.Tag)].some((name) => markingIn(name) || /^tlp/i.test(name))
  )
    return "all";
  return "Tag" in changes || "date" in changes ? "own" : undefined;
}

/** A name or a date that a person gave the group outranks the event's own, so the edit must replace that too. */
async function overrulePeople(writing: Writing, id: number, changes: JsonObject): Promise<void> {
  const { header, group } = (await loadEvents(writing, [id])).get(id) ?? {};
  const name = "info" in changes && header?.info !== changes.info ? oneLine(textOf(changes.info), 500) : undefined;
  const eventDate = "date" in changes && header?.date !== changes.date ? parseTime(textOf(changes.date)) : undefined;
  if (group?.id === id && (name || eventDate !== undefined))
    await updateGroup(
      writing.scope,
      groupTypeNamed("Event"),
      { kind: "group", id },
      { name, ...(eventDate !== undefined && { eventDate }) },
    );
}

/** Merges: attributes, objects and reports are matched by UUID, and what is left out stays. */
export async function editEvent(reader: MispReader, id: MispId, sent: SentRecord): Promise<SavedEvent> {
  const result = await inEvent(reader, id, async (writing, event) => {
    const { facts } = requireUnlocked(event);
    const changes = differences(sent, facts.header, HEADER_FIELDS);
    checkHeader({ info: "kept", ...changes, timestamp: sent.timestamp });
    if (isStale(sent, facts.header))
      throw new MispRefusal("stale", "The event that was sent is not newer than the stored one.");
    const timestamp = secondsIn(sent) ? { timestamp: String(secondsIn(sent)) } : {};
    const edited = changed(
      writing,
      { ...event, header: withChanges(event.header, changes) },
      { ...timestamp, ...publication(writing, isSet(sent.published)) },
    );
    const merged = await mergeAndSave(writing, edited, new Merge(writing, facts.id), sent, inheritorsOf(changes));
    for (const name of tagNames(changes.Tag))
      await retagImported(writing, { id: facts.id, header: edited.header }, name);
    await overrulePeople(writing, facts.id, changes);
    return merged;
  });
  return saved(reader.scopes, result);
}

export const publishEvent = (reader: MispReader, id: MispId, published = true) =>
  inEvent(reader, id, async (writing, event) => {
    await restate(writing, changed(writing, requireUnlocked(event), publication(writing, published)), []);
    return { id: event.facts.header.id };
  });

/** What it said of its indicators ends with it. Those that people linked to it stay as they are. */
export const deleteEvent = (reader: MispReader, id: MispId) =>
  inEvent(reader, id, async (writing, event) => {
    const [{ scope }, tx, { facts }] = [writing, raised(writing), requireUnlocked(event)];
    const ofEvent = tx.db.selectFrom("misp_record").where("event_id", "=", facts.id);
    const records = await ofEvent.select(["uuid", "level"]).execute();
    if (records.some(({ level }) => level > scope.clearance))
      throw forbidden("Deleting this event needs a higher clearance than yours.");
    if (records.length > 0) {
      const source = await sourceOf(writing, event);
      await retract(
        tx,
        source,
        records.map(({ uuid }) => uuid),
      );
      const claims = await tx.db.selectFrom("claim").select("item_id").where("source_id", "=", source.id).execute();
      await dropClaims(
        tx,
        source.id,
        claims.map(({ item_id }) => item_id),
        () => true,
      );
      await tx.db.deleteFrom("misp_record").where("event_id", "=", facts.id).execute();
    }
    // A group that was merged with others stays, as those others.
    const ref = { kind: "group", id: facts.id } as const;
    const pieces = await tx.db.selectFrom("group_piece").select("slot").where("item_id", "=", facts.id).execute();
    if ((pieces.length === 0 || records.length === 0) && (await tryItem(scope, ref))) await deleteItem(scope, ref);
    note(tx, `MISP event ${facts.header.uuid}`, facts.level);
    return { id: facts.header.id };
  });
