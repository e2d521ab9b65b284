// The MISP records that sources sent. Like a claim, each belongs to its source, and goes when that source is undone.
import { sql } from "kysely";
import { deleteRows, insertRows, updateRows, type Writer } from "../../../db/rows.ts";
import { type Flag, type ItemRow, type MispRecordRow, type SourceKind, toFlag } from "../../../db/tables.ts";
import { findTlpLabel, HIGHEST_LEVEL } from "../../../values/access.ts";
import type { MispRecord } from "../../../values/drafts.ts";
import { groupBy } from "../../../values/items.ts";
import type { Stamp } from "../../../values/time.ts";
import type { CoreTx } from "../../access/write-gate.ts";
import { restampItems } from "../../items/item-writes.ts";
import { CHUNK_SIZE, type ClaimSource } from "../drafts/options.ts";
import { XID_KEY, xidKey } from "../entry.ts";

const RANKED = ["id", "uuid", "event_id", "version", "deleted", "ended", "level", "clearance", "is_current"] as const;
type Ranked = Pick<MispRecordRow, (typeof RANKED)[number]> & { kind: SourceKind | null };

const nameOf = ({ event_id, uuid }: Pick<Ranked, "event_id" | "uuid">) => `${event_id} ${uuid}`;
const rankOf = ({ version, deleted }: Pick<Ranked, "version" | "deleted">) => 2 * version + deleted;

/** The newest version that has not ended. Nobody replaces a version that they were not cleared to see. */
function currentOf<Row extends Ranked>(versions: readonly Row[]): Row | undefined {
  const highest = Math.max(...versions.map(({ level }) => level));
  const mayLead = (row: Row) => Number(row.level === highest || row.clearance >= highest);
  // A feed takes back only its own claims, and no other source can take those back.
  const live = versions.filter(({ deleted, ended }) => !deleted && !ended);
  const isOverruled = ({ deleted, kind }: Row) => deleted && live.some((one) => kind === "feed" || one.kind === "feed");
  const counts = (row: Row) => Number(!row.ended && !isOverruled(row));
  return versions.toSorted(
    (one, other) =>
      mayLead(other) - mayLead(one) || counts(other) - counts(one) || rankOf(other) - rankOf(one) || other.id - one.id,
  )[0];
}

// The `+ 0` keeps the planner from reading all of the owner's records through an index that starts with the owner.
const withUuids = ({ db, engine, owner }: CoreTx, uuids: readonly string[]) =>
  db
    .selectFrom("misp_record")
    .where(engine.among("uuid", [...new Set(uuids)]))
    .where(sql<boolean>`owner_id + 0 = ${owner.id}`);

async function chooseCurrent(tx: CoreTx, changed: readonly { uuid: string }[]): Promise<void> {
  if (changed.length === 0) return;
  const uuids = changed.map(({ uuid }) => uuid);
  const kind = sql<SourceKind | null>`(select kind from source where source.id = misp_record.source_id)`;
  const rows = await withUuids(tx, uuids).select(RANKED).select(kind.as("kind")).execute();
  const wrong = [...groupBy(rows, nameOf).values()].flatMap((versions) => {
    const current = currentOf(versions);
    return versions.filter((row) => row.is_current !== toFlag(row === current));
  });
  const corrected = wrong.map(({ id, is_current }) => ({ id, is_current: toFlag(!is_current) }));
  await updateRows(tx, "misp_record", ["id"], corrected);
}

/** By XID, the ids of the events whose groups this run claims. A group that was merged keeps its id as an event. */
async function acceptedEvents({ db, engine, owner }: CoreTx, source: ClaimSource, xids: readonly string[]) {
  const { rows } = await sql<{ key: string; item_id: number; xid: string | null; piece_id: number | null }>`
    select item_key.key, item_key.item_id, piece.xid, piece.piece_id
    from item_key left join group_piece as piece on piece.item_id = item_key.item_id
    where item_key.owner_id = ${owner.id} and ${engine.among("item_key.key", xids.map(xidKey))} and item_key.type = ${XID_KEY}
      and (select 1 from claim where claim.item_id = item_key.item_id and claim.source_id = ${source.id}
        and claim.run_id = ${source.runId ?? 0} limit 1) is not null`.execute(db);
  const own = rows.filter(({ key, xid }) => xid === null || xidKey(xid) === key);
  const ids = new Map(own.map(({ key, item_id, piece_id }) => [key, piece_id ?? item_id]));
  return new Map(xids.map((xid) => [xid, ids.get(xidKey(xid))]));
}

/** A record that is dated now takes the write's stamp, so that such records are in the order of their commits. */
function dateOf(timestamp: number | undefined, stamp: Stamp): Stamp {
  const isNow = timestamp === undefined || Math.floor(timestamp / 1000) === Math.floor(stamp / 1e6);
  return isNow ? stamp : timestamp * 1000;
}

function rowOf(tx: CoreTx, source: ClaimSource, record: MispRecord, eventId: number): MispRecordRow {
  const { owner, account, clearance, ledger } = tx;
  const isMembers = owner.type !== "Organization" && source.kind !== "feed";
  return {
    id: 0,
    owner_id: owner.id,
    part: record.part,
    uuid: record.uuid,
    number: record.part === "event" ? eventId : 0,
    event_id: eventId,
    object_uuid: record.objectUuid ?? null,
    source_id: source.id,
    run_id: source.runId ?? 0,
    organization_id: (isMembers && account?.organization.id) || owner.id,
    clearance,
    version: record.version,
    written_at: ledger.firstStamp,
    dated_at: dateOf(record.timestamp, ledger.firstStamp),
    is_current: 1,
    deleted: toFlag(record.isDeleted),
    ended: null,
    restricted: toFlag(record.isRestricted),
    level: Math.max(record.level, ...(record.labels ?? []).map(({ name }) => findTlpLabel(name)?.level ?? 0)),
    own_level: record.level,
    attribute_type: record.attributeType ?? null,
    origin: record.claimedAs ?? null,
    json: record.json,
    data: record.data ?? null,
  };
}

const COMPARED = ["json", "data", "level", "restricted", "deleted", "ended", "object_uuid", "origin"] as const;

/** Call it once the group of each event is written. A source has one version of each record: the last that it sent. */
export async function keepMispRecords(tx: CoreTx, source: ClaimSource, records: readonly MispRecord[]): Promise<void> {
  const eventIds = await acceptedEvents(tx, source, [...new Set(records.map(({ event }) => event.xid))]);
  const sent = records.flatMap((record) => {
    const eventId = eventIds.get(record.event.xid);
    return eventId ? { record, row: rowOf(tx, source, record, eventId) } : [];
  });
  const newest = new Map<string, (typeof sent)[number]>();
  for (const one of sent) {
    const rival = newest.get(nameOf(one.row));
    if (!rival || rankOf(one.row) >= rankOf(rival.row)) newest.set(nameOf(one.row), one);
  }
  const uuids = sent.map(({ row }) => row.uuid);
  const namesakes = await withUuids(tx, uuids)
    .select(["id", "uuid", "event_id", "part", "number", "source_id"])
    .execute();
  const known = new Map(namesakes.map((row) => [nameOf(row), row]));
  const ownIds = namesakes.flatMap(({ id, source_id }) => (source_id === source.id ? id : []));
  const own = tx.db.selectFrom("misp_record").selectAll().where(tx.engine.among("id", ownIds));
  const stored = new Map((ownIds.length > 0 ? await own.execute() : []).map((row) => [nameOf(row), row]));

  const [renewed, replaced, changed]: [Partial<MispRecordRow>[], { id: number }[], typeof sent] = [[], [], []];
  for (const [name, { record, row }] of newest) {
    const [old, twin] = [stored.get(name), known.get(name)];
    if (old?.run_id === row.run_id && rankOf(old) > rankOf(row)) continue;
    // An attribute that has the UUID of its own event or object must not take that one's place.
    if (twin && twin.part !== row.part) continue;
    if (old && COMPARED.every((column) => old[column] === row[column]) && old.version === row.version) {
      renewed.push({ id: old.id, run_id: row.run_id });
      continue;
    }
    if (old) replaced.push({ id: old.id });
    if (old?.ended) row.dated_at = Math.max(row.dated_at, row.written_at);
    row.number ||= twin?.number ?? 0;
    changed.push({ record, row });
  }
  await updateRows(tx, "misp_record", ["id"], renewed);
  await deleteRows(tx, "misp_record", replaced);
  const [rows, ids] = [changed.map(({ row }) => row), await tx.engine.newIds(tx.db, changed.length)];
  for (const [index, row] of rows.entries()) {
    row.id = ids[index] ?? 0;
    row.number ||= row.id;
  }
  await insertRows(tx, "misp_record", rows);
  const keys = changed.flatMap(({ row: { id, owner_id }, record: { gives = [], keys = [] } }) =>
    [...gives, ...keys.map((key) => ["", key] as const)].map(([type, key]) => ({ record_id: id, key, type, owner_id })),
  );
  await insertRows(tx, "misp_key", keys, "nothing");
  const rivals = rows.filter((row) => known.has(nameOf(row)));
  await chooseCurrent(tx, rivals);
}

const recordsOf = ({ db }: Writer, sourceId: number) =>
  db.selectFrom("misp_record").select(["id", "uuid", "event_id"]).where("source_id", "=", sourceId);

async function dropRecords(tx: CoreTx, rows: readonly { id: number; uuid: string }[]): Promise<boolean> {
  const ids = rows.map(({ id }) => ({ id }));
  await deleteRows(tx, "misp_record", ids);
  await chooseCurrent(tx, rows);
  return rows.length > 0;
}

/** Takes back a chunk of the source's records. False if it had none left. */
export async function undoMispRecords(tx: CoreTx, sourceId: number): Promise<boolean> {
  // Headers come first in a file and go last here, so that no event is left half shown without one.
  return dropRecords(tx, await recordsOf(tx, sourceId).orderBy("id", "desc").limit(CHUNK_SIZE).execute());
}

/** Raises the timestamps of these events, so that those who poll fetch them again. */
export async function redateEvents({ db, engine, ledger }: CoreTx, eventIds: readonly number[]): Promise<void> {
  if (eventIds.length === 0) return;
  const now = ledger.firstStamp;
  await sql`update misp_record set written_at = ${now}, dated_at = case when dated_at > ${now} then dated_at else ${now} end
    where ${engine.among("event_id", [...new Set(eventIds)])} and part = 'event'`.execute(db);
}

type Ending = Pick<MispRecordRow, "id" | "uuid" | "event_id"> & Partial<MispRecordRow>;

async function endRecords(tx: CoreTx, rows: readonly Ending[], ended: MispRecordRow["ended"]): Promise<boolean> {
  const now = tx.ledger.firstStamp;
  const changes = rows.map(({ uuid, event_id, ...row }) => ({ ...row, ended, written_at: now, dated_at: now }));
  await updateRows(tx, "misp_record", ["id"], changes);
  await chooseCurrent(tx, rows);
  const eventIds = rows.map(({ event_id }) => event_id);
  await redateEvents(tx, eventIds);
  return rows.length > 0;
}

/** What has left its feed stays, as an ended claim does, and goes out as deleted. */
export const staleMispRecords = (reader: Writer, sourceId: number, runId: number) =>
  recordsOf(reader, sourceId).where("run_id", "<>", runId).where("ended", "is", null);

export const endStaleMispRecords = async (tx: CoreTx, sourceId: number, runId: number) =>
  endRecords(tx, await staleMispRecords(tx, sourceId, runId).limit(CHUNK_SIZE).execute(), "withdrawn");

/** All that is left of an erased attribute is what a reader needs to take it back. */
function remainsOf(json: string): string {
  const { uuid, type, category, value, object_relation, distribution } = JSON.parse(json);
  return JSON.stringify({ uuid, type, category, value, object_relation, distribution });
}

interface Naming extends Pick<MispRecordRow, "id" | "uuid" | "event_id" | "level" | "json"> {
  /** Set if the record gives the indicator, or did before it was deleted. Otherwise its text only mentions it. */
  is_about: Flag;
  item_level: number;
  private_to: number;
}

/** What was hidden along with an indicator must not come to light because that indicator has gone. */
async function eraseAttributes(tx: CoreTx, ids: readonly number[]): Promise<void> {
  const { db, engine, owner } = tx;
  const { rows } = await sql<Naming>`
    select record.id, record.uuid, record.event_id, record.level, record.json, item.level as item_level, item.private_to,
      case when misp_key.type <> '' or record.deleted = 1 then 1 else 0 end as is_about
    from item cross join item_key cross join misp_key cross join misp_record as record
    where ${engine.among("item.id", ids)} and item_key.item_id = item.id and misp_key.owner_id = ${owner.id}
      and misp_key.key = item_key.key and misp_key.type in (item_key.type, '') and record.id = misp_key.record_id`.execute(
    db,
  );
  const [dropped, erased, raised]: [Naming[], Ending[], Partial<MispRecordRow>[]] = [[], [], []];
  for (const [id, namings] of groupBy(rows, ({ id }) => id)) {
    const [first] = namings as [Naming];
    const { uuid, event_id, json } = first;
    const level = Math.max(first.level, ...namings.map((one) => (one.private_to ? HIGHEST_LEVEL : one.item_level)));
    if (namings.some((one) => one.is_about && one.private_to)) dropped.push(first);
    else if (namings.some((one) => one.is_about))
      erased.push({ id, uuid, event_id, level, json: remainsOf(json), data: null });
    else if (level > first.level) raised.push({ id, level });
  }
  await updateRows(tx, "misp_record", ["id"], raised);
  await endRecords(tx, erased, "erased");
  await dropRecords(tx, dropped);
}

/** Call it before a person deletes items. An event goes with its group, and an attribute with its indicator. */
export async function forgetMispRecords(tx: CoreTx, items: readonly ItemRow[]): Promise<void> {
  const { db, engine } = tx;
  const idsOf = (kind: ItemRow["kind"]) => items.flatMap((item) => (item.kind === kind ? item.id : []));
  const [groups, indicators] = [idsOf("group"), idsOf("indicator")];
  if (groups.length > 0) {
    const pieces = await db
      .selectFrom("group_piece")
      .select("piece_id")
      .where(engine.among("item_id", groups))
      .execute();
    const eventIds = [...groups, ...pieces.map(({ piece_id }) => piece_id)];
    await db.deleteFrom("misp_record").where(engine.among("event_id", eventIds)).execute();
  }
  if (indicators.length === 0) return;
  await eraseAttributes(tx, indicators);
  const side = (near: string, far: string) =>
    sql`select item.id from link cross join item
      where ${engine.among(near, indicators)} and item.id = ${sql.ref(far)} and item.kind = 'group' and item.type = 'Event'`;
  const { rows } = await sql<{ id: number }>`${side("from_id", "to_id")} union ${side("to_id", "from_id")}`.execute(db);
  const holders = rows.map(({ id }) => id);
  await restampItems(tx, holders);
  await redateEvents(tx, holders);
}
