// Every write through MISP's API ends here. The changed records are read as a file's would be, and written as a newer
// version under the event's own source. So the API, an import and a feed all give the same indicators.
import { sql } from "kysely";
import { newId } from "../../../db/rows.ts";
import type { MispRecordRow } from "../../../db/tables.ts";
import { readEvent } from "../../../formats/misp/events.ts";
import { type JsonObject, textOf } from "../../../formats/reading/json-values.ts";
import { oneLine } from "../../../io/text.ts";
import { clearanceAt, HIGHEST_LEVEL } from "../../../values/access.ts";
import { type FileRecord, isDraft } from "../../../values/drafts.ts";
import { Refusal } from "../../../values/errors.ts";
import { groupBy, slicesOf } from "../../../values/items.ts";
import { raiseRights } from "../../access/scope.ts";
import { type CoreTx, note } from "../../access/write-gate.ts";
import { applyDrafts } from "../../claims/drafts/apply.ts";
import { CHUNK_SIZE, type ClaimSource, defaultWriteOptions } from "../../claims/drafts/options.ts";
import { reviseItems } from "../../claims/edit.ts";
import type { Claim } from "../../claims/rules/claim.ts";
import { addSource } from "../../claims/sources.ts";
import { afterLoss } from "../../claims/split.ts";
import { findingsOf } from "./checks.ts";
import { forbidden, nowOf, type OpenEvent, type Writing } from "./open.ts";

export type Content = [key: "Attribute" | "Object" | "EventReport", record: JsonObject];

const WHY_RAISED =
  "An event's markings must reach all of its indicators, also those that have been hidden since. What a client adds is checked against its own clearance first.";

export const raised = ({ scope }: Writing) =>
  raiseRights(scope, { clearance: HIGHEST_LEVEL, privateTo: "all" }, WHY_RAISED);

/** The source has one run for all its life, since each write replaces only the records that it names. */
export async function sourceOf({ scope }: Writing, { facts, header, xid }: OpenEvent): Promise<ClaimSource> {
  const { rows } = await sql<{ id: number }>`select source.id from misp_record as record cross join source
    where record.event_id = ${facts?.id ?? 0} and record.part = 'event' and source.id = record.source_id and source.kind = 'event'`.execute(
    scope.db,
  );
  const id = rows[0]?.id ?? (await newId(scope));
  await addSource(scope, id, "event", oneLine(textOf(header.info), 200) || "Untitled event", xid);
  return { id, kind: "event", runId: id, series: xid };
}

const versionOf = (record: FileRecord) =>
  record.kind === "misp" ? { id: record.uuid, version: record.version } : record.origin;

/** Timestamps are whole seconds, so each record is given a version above all that are stored under its id. */
async function makeNewest({ db, engine, owner }: CoreTx, records: readonly FileRecord[]): Promise<void> {
  const ids = [...new Set(records.flatMap((record) => versionOf(record)?.id ?? []))];
  const { rows } = await sql<{ id: string; version: number }>`
    select origin as id, version from origin where owner_id = ${owner.id} and ${engine.among("origin", ids)}
    union all select uuid, version from misp_record where ${engine.among("uuid", ids)} and owner_id + 0 = ${owner.id}`.execute(
    db,
  );
  const stored = groupBy(rows, ({ id }) => id);
  for (const record of records) {
    const own = versionOf(record);
    if (!own) continue;
    const version = Math.max(own.version, ...(stored.get(own.id) ?? []).map((row) => row.version + 1));
    if (record.kind === "misp") record.version = version;
    else record.origin = { id: own.id, version };
  }
}

/** Takes the source's claims that `isDropped` picks off these items, and its links from those that it no longer claims. */
export async function dropClaims(
  tx: CoreTx,
  sourceId: number,
  itemIds: readonly number[],
  isDropped: (claim: Claim) => boolean,
) {
  for (const ids of slicesOf([...new Set(itemIds)], CHUNK_SIZE)) {
    await reviseItems(tx, ids, (entry, set) => {
      entry.claims = entry.claims.filter((claim) => claim.speaker.id !== sourceId || !isDropped(claim));
      afterLoss(set, entry);
    });
    for (const end of ["from_id", "to_id"])
      await sql`delete from link where ${tx.engine.among(end, ids)} and given_by = ${sql.ref(end)} and source_id + 0 = ${sourceId}
        and (select 1 from claim where claim.item_id = link.given_by and claim.source_id = ${sourceId} limit 1) is null`.execute(
        tx.db,
      );
  }
}

/** An edit corrects the event's earlier word, which must not linger as an ended claim with its old tags and labels. */
export async function dropOutdated(tx: CoreTx, sourceId: number, origins: readonly string[]): Promise<void> {
  const { rows } = await sql<{ item_id: number }>`select item_id from claim
    where origin is not null and ${tx.engine.among("origin", origins)} and source_id + 0 = ${sourceId} and outdated = 1`.execute(
    tx.db,
  );
  const [named, itemIds] = [new Set(origins), rows.map(({ item_id }) => item_id)];
  await dropClaims(tx, sourceId, itemIds, ({ outdated, origin = "" }) => outdated && named.has(origin));
}

/** Records that were hidden already are only stated again along with others, so they are no reason to refuse. */
async function checkCleared({ scope }: Writing, records: readonly FileRecord[]): Promise<void> {
  const above = records.flatMap((record) => (record.kind === "misp" && record.level > scope.clearance ? record : []));
  if (above.length === 0) return;
  const { rows } = await sql<{ uuid: string }>`select uuid from misp_record
    where ${scope.engine.among(
      "uuid",
      above.map(({ uuid }) => uuid),
    )} and owner_id + 0 = ${scope.owner.id} and level > ${scope.clearance}`.execute(scope.db);
  const hidden = new Set(rows.map(({ uuid }) => uuid));
  const record = above.find(({ uuid }) => !hidden.has(uuid));
  if (!record) return;
  const hint = " What is for one organization or one sharing group, and has no TLP tag, counts as TLP:AMBER.";
  throw forbidden(
    `This would be marked tlp:${clearanceAt(record.level)}, which is above your clearance.${record.isRestricted ? hint : ""}`,
  );
}

export interface Restated {
  /** The indicators that could not be written, such as a File whose hashes contradict a stored one. */
  refused: { record: JsonObject; reason: string }[];
}

/** With `mayHide`, the caller may mark the event above their own clearance, since nothing of it is read back. */
export async function restate(
  writing: Writing,
  event: OpenEvent,
  contents: Content[],
  { mayHide = false } = {},
): Promise<Restated> {
  const [tx, found] = [raised(writing), findingsOf(writing)];
  readEvent(event.header, contents, event.xid, found);
  const { entries } = found.take();
  const records = entries.map(({ draft }) => draft);
  const level = records.reduce(
    (highest, record) => (record.kind === "misp" ? Math.max(highest, record.level) : highest),
    0,
  );
  if (!mayHide) await checkCleared(writing, records);
  const label = event.addedLevel ? { name: `TLP:${clearanceAt(event.addedLevel).toUpperCase()}` } : undefined;
  for (const record of records)
    if (label && record.kind === "indicator") record.labels = [...(record.labels ?? []), label];
  await makeNewest(tx, records);
  const [source, refused]: [ClaimSource, Restated["refused"]] = [await sourceOf(writing, event), []];
  for (const chunk of slicesOf(entries, CHUNK_SIZE)) {
    const outcomes = await applyDrafts(
      tx,
      chunk.map(({ draft }) => draft),
      { ...defaultWriteOptions, source },
    );
    for (const [at, { line, draft }] of chunk.entries()) {
      const outcome = outcomes[at];
      if (!(outcome instanceof Refusal)) continue;
      if (draft.kind === "group" && draft.xid === event.xid) throw outcome;
      refused.push({ record: contents[line - 1]?.[1] ?? {}, reason: outcome.message });
    }
  }
  // A deleted attribute's claim stays, as an ended one. An attribute that now gives nothing has no claim any more.
  const live = records.flatMap(
    (record) =>
      (isDraft(record) ? record.origin?.id : record.kind === "misp" && !record.isDeleted && record.uuid) || [],
  );
  const retracted = new Set(records.flatMap((record) => (record.kind === "retraction" ? record.origin.id : [])));
  const stated = new Set(records.flatMap((record) => (isDraft(record) && record.origin?.id) || []));
  const silent = live.filter((id) => !stated.has(id) && !retracted.has(id));
  await retract(tx, source, await claimedAmong(tx, silent));
  await dropOutdated(
    tx,
    source.id,
    live.filter((id) => !retracted.has(id)),
  );
  note(tx, `MISP event ${textOf(event.header.uuid)}`, Math.max(level, event.facts?.level ?? 0));
  return { refused };
}

async function claimedAmong({ db, engine }: CoreTx, origins: readonly string[]): Promise<string[]> {
  const claims = db
    .selectFrom("claim")
    .select("origin")
    .where("origin", "is not", null)
    .where(engine.among("origin", origins));
  return origins.length > 0 ? (await claims.execute()).flatMap(({ origin }) => origin ?? []) : [];
}

/** Ends the claims that any import or event has made under these ids. */
export async function retract(tx: CoreTx, source: ClaimSource, ids: readonly string[]): Promise<void> {
  for (const slice of slicesOf([...new Set(ids)], CHUNK_SIZE)) {
    const retractions = slice.map((id): FileRecord => ({ kind: "retraction", origin: { id, version: 0 } }));
    await makeNewest(tx, retractions);
    await applyDrafts(tx, retractions, { ...defaultWriteOptions, source });
  }
}

/** As in MISP, a change dates the event, and takes back its publication unless `changes` says otherwise. */
export const changed = <Event extends OpenEvent>(writing: Writing, event: Event, changes?: JsonObject): Event => ({
  ...event,
  header: { ...event.header, timestamp: laterThan(writing, event.facts?.header), published: false, ...changes },
});

/** Now, unless the record was dated later than that. */
export const laterThan = (writing: Writing, record?: JsonObject) =>
  String(Math.max(Number(nowOf(writing)), Number(record?.timestamp) || 0));

type StoredRow = Pick<MispRecordRow, "part" | "uuid" | "object_uuid" | "json" | "data">;

const KEYS = { attribute: "Attribute", object: "Object", report: "EventReport" } as const;

/** Records as their sources sent them, each object with its attributes. `which` picks among those outside objects. */
export async function storedContents(
  { scope }: Writing,
  eventId: number,
  which: { uuids?: string[]; onlyOwn?: boolean },
): Promise<Content[]> {
  const { db, engine } = scope;
  const current = sql`select part, uuid, object_uuid, json, data from misp_record as record where is_current = 1 and ended is null`;
  const chosen = which.uuids
    ? sql`${engine.among(
        "uuid",
        which.uuids.map((uuid) => uuid.toLowerCase()),
      )} and event_id + 0 = ${eventId}`
    : sql`event_id = ${eventId} and deleted = 0 and ${which.onlyOwn ? sql`(select kind from source where source.id = record.source_id) = 'event'` : sql`true`}`;
  const { rows } =
    await sql<StoredRow>`${current} and ${chosen} and object_uuid is null and part || '' <> 'event' order by number`.execute(
      db,
    );
  const objects = rows.flatMap(({ part, uuid }) => (part === "object" ? uuid : []));
  const inObjects = sql<StoredRow>`${current} and ${engine.among("object_uuid", objects)} and event_id + 0 = ${eventId} order by number`;
  const members = groupBy(
    objects.length > 0 ? (await inObjects.execute(db)).rows : [],
    ({ object_uuid }) => object_uuid,
  );
  const recordOf = ({ json, uuid, data }: StoredRow): JsonObject => ({
    uuid,
    ...JSON.parse(json),
    ...(data && { data }),
  });
  return rows.map((row): Content => {
    const Attribute = row.part === "object" ? { Attribute: (members.get(row.uuid) ?? []).map(recordOf) } : {};
    return [KEYS[row.part as keyof typeof KEYS], { ...recordOf(row), ...Attribute }];
  });
}

/** Call it before all of the event's own records are stated again, so that a galaxy which they no longer name is unlinked. */
export async function dropOwnLinks(writing: Writing, event: OpenEvent): Promise<void> {
  const { id } = await sourceOf(writing, event);
  const group = event.facts?.group?.id ?? 0;
  await sql`delete from link where source_id <> 0 and source_id = ${id} and removed = 0
    and (given_by = ${group} or (from_id <> ${group} and to_id <> ${group}))`.execute(writing.scope.db);
}
