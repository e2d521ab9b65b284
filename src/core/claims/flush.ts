// Ends a write: derives what was changed, and writes the differences with a statement per table, none per record.
import { sql } from "kysely";
import type { Engine } from "../../db/engine.ts";
import { deletion, insertion, insertRows, runAfter, type Statement, update } from "../../db/rows.ts";
import { NOBODY, type Tables } from "../../db/tables.ts";
import { changesBetween, historyRow } from "../items/history.ts";
import { deleteItems, insertItems, restoreItems, updateItems } from "../items/item-writes.ts";
import { linkRow } from "../items/links.ts";
import { replaceContent } from "../storage/blobs.ts";
import { type Claimed, type Entry, NOTHING_SHOWN, type Stored } from "./entry.ts";
import { moveRecords, placesOf, planRecords } from "./file-records.ts";
import { loadTags } from "./load.ts";
import { settle, type Unnumbered } from "./settle.ts";
import { claimRows } from "./stored.ts";
import type { WorkingSet } from "./working-set.ts";

function differs<T extends object>(one: T, other: T): boolean {
  for (const key in one) if (one[key] !== other[key]) return true;
  return false;
}

type State = Omit<Stored, "row">;
const NOTHING_STORED: State = { keys: [], claims: [], shown: NOTHING_SHOWN, pieces: [] };

/** An item that is written, with all that refers to it as it was and as it is. */
interface Written {
  entry: Claimed;
  before: State;
  after: State;
}

/** How the rows of one table follow from the state of an item. */
interface Cache<T extends keyof Tables> {
  table: T;
  /** The primary key, apart from `item_id`. */
  key: readonly (keyof Tables[T] & string)[];
  rowsOf(state: State, entry: Entry): Tables[T][];
}

const cache = <T extends keyof Tables>(table: T, key: Cache<T>["key"], rowsOf: Cache<T>["rowsOf"]) =>
  ({ table, key, rowsOf }) as unknown as Cache<"claim">;

const owned = <R extends { item_id: number }>(rows: R[], { row }: Entry) =>
  rows.map((one) =>
    one.item_id === row.id
      ? one
      : one.item_id === 0
        ? Object.assign(one, { item_id: row.id })
        : { ...one, item_id: row.id },
  );

const CACHES = [
  cache("item_key", ["key"], ({ keys }, { row, keyType }) =>
    keys.map((key) => ({ owner_id: row.owner_id, key, type: keyType, item_id: row.id })),
  ),
  cache("item_tag", ["tag_id"], ({ shown }, { row }) => shown.tags.map(({ id }) => ({ item_id: row.id, tag_id: id }))),
  cache("item_label", ["label_id"], ({ shown }, { row }) =>
    shown.labels.map(({ id }) => ({ item_id: row.id, label_id: id })),
  ),
  cache("attribute", ["id"], ({ shown }, entry) =>
    owned(
      shown.attributes.map(({ row }) => row),
      entry,
    ),
  ),
  cache("attribute_label", ["attribute_id", "label_id"], ({ shown }, { row: item }) =>
    shown.attributes.flatMap(({ row, labels }) =>
      labels.map(({ id }) => ({ item_id: item.id, attribute_id: row.id, label_id: id })),
    ),
  ),
  cache("occurrence", ["id"], ({ shown }, entry) => owned(shown.occurrences, entry)),
  cache("file_piece", ["piece_id"], ({ pieces }, entry) => owned(pieces, entry)),
  cache("claim", ["source_id", "part"], ({ claims }) => claims),
];

function* differences(
  engine: Engine,
  written: readonly Written[],
  { table, key, rowsOf }: Cache<"claim">,
): Generator<Statement> {
  type Row = Tables["claim"];
  const [lost, added, updated]: [Partial<Row>[], Row[], Row[]] = [[], [], []];
  const keyOf = (row: Row) => key.map((column) => row[column]).join("\n");
  const columns = ["item_id", ...key] as const;
  for (const { entry, before, after } of written) {
    const stored = entry.stored && rowsOf(before, entry);
    const old = stored?.length ? new Map(stored.map((row) => [keyOf(row), row])) : undefined;
    for (const row of rowsOf(after, entry)) {
      const twin = old?.get(keyOf(row));
      if (!twin) added.push(row);
      else if (old?.delete(keyOf(row)) && differs(row, twin)) updated.push(row);
    }
    for (const row of old?.values() ?? [])
      lost.push(Object.fromEntries(columns.map((column) => [column, row[column]])));
  }
  yield deletion(engine, table, lost);
  yield insertion(engine, table, added);
  yield update(engine, table, columns, updated);
}

const RENEW_LINK = sql`(from_id, to_id, association, source_id, from_hashes, to_hashes) do update set run_id = excluded.run_id`;

function linkStatement(set: WorkingSet): Statement {
  const {
    tx,
    links,
    options: { source },
  } = set;
  const sourceId = source && source.kind !== "user" ? source.id : NOBODY;
  const rows = new Map<string, Tables["link"]>();
  for (const [giver, other] of links) {
    if (giver[0] === other[0]) continue;
    for (const from of placesOf(set, giver)) {
      for (const to of placesOf(set, other)) {
        const row = linkRow(from, to, "", sourceId);
        if (sourceId !== NOBODY) Object.assign(row, { given_by: from[0], run_id: source?.runId ?? null });
        rows.set(`${row.from_id} ${row.to_id} ${row.from_hashes} ${row.to_hashes}`, row);
      }
    }
  }
  return insertion(tx.engine, "link", [...rows.values()], source?.kind === "feed" ? RENEW_LINK : "nothing");
}

function* dependants(set: WorkingSet, written: readonly Written[]): Generator<Statement> {
  for (const one of CACHES) yield* differences(set.tx.engine, written, one);
  yield linkStatement(set);
}

async function giveIds({ tx }: WorkingSet, unnumbered: readonly Unnumbered[]): Promise<void> {
  const ids = await tx.engine.newIds(tx.db, unnumbered.length);
  for (const [index, [row, holder]] of unnumbered.entries()) {
    row.id = ids[index] ?? 0;
    if (holder) holder.id = row.id;
  }
}

const isNew = ({ id }: { id: number }) => id === 0;

/** A tag that nobody declared goes when the last item loses it, if that is a source's doing. */
async function dropUnusedTags({ tx: { db, engine } }: WorkingSet, entries: readonly Entry[]): Promise<void> {
  const lost = ({ stored, shown, gone }: Entry) =>
    stored?.shown.tags.filter(({ id }) => gone || !shown.tags.some((tag) => tag.id === id)) ?? [];
  const ids = [...new Set(entries.flatMap(lost).map(({ id }) => id))];
  if (ids.length === 0) return;
  const isUnused = sql<boolean>`not exists (select 1 from item_tag where item_tag.tag_id = tag.id)`;
  await db.deleteFrom("tag").where(engine.among("id", ids)).where("declared", "=", 0).where(isUnused).execute();
}

/** Updates the stored items that changed, and deletes those that are gone or that another has absorbed. */
async function writeStoredItems({ tx, entries }: WorkingSet): Promise<void> {
  const stored = entries.flatMap((entry) => (entry.stored ? { entry, before: entry.stored } : []));
  const edits = [];
  const history = [];
  for (const { entry, before } of stored.filter(({ entry }) => !entry.mergedInto && !entry.gone)) {
    const changes = entry.revised ? changesBetween(before, entry) : [];
    const isQuiet = !entry.changed && changes.length === 0;
    if (isQuiet && !differs(entry.row, before.row)) continue;
    edits.push({ before: before.row, after: entry.row });
    // A renewal is news for those who pull changes, but would fill the item's history.
    const isRenewal = isQuiet && !differs({ ...entry.row, valid_until: before.row.valid_until }, before.row);
    if (entry.revised && !isRenewal) history.push(historyRow(tx, entry.row, changes));
  }
  await updateItems(tx, edits);
  await insertRows(tx, "history", history);
  await deleteItems(
    tx,
    stored.flatMap(({ entry, before }) => (entry.mergedInto ? before.row : [])),
    "joined",
  );
  await deleteItems(
    tx,
    stored.flatMap(({ entry, before }) => (entry.gone ? before.row : [])),
  );
}

export async function flush(set: WorkingSet): Promise<void> {
  const { tx } = set;
  await loadTags(set);
  const entries = set.claimed.filter(({ revised }) => revised);
  const items = entries.filter(({ stored }) => !stored).map(({ row }) => row);
  const restored = items.filter((row) => !isNew(row));
  const fresh: Unnumbered[] = items.filter(isNew).map((row) => [row]);
  // A File that is split off needs its id before its records can follow it, and its records before it is derived.
  const hasMoves = set.splits.size > 0 || set.entries.some(({ mergedInto }) => mergedInto);
  if (hasMoves) await giveIds(set, fresh.splice(0));
  const records = hasMoves ? await planRecords(set) : undefined;

  for (const entry of entries) settle(set, entry, fresh);
  const [tags, labels] = [[...set.tags.values()].filter(isNew), [...set.labels.values()].filter(isNew)];
  await giveIds(set, [...fresh, ...[...tags, ...labels].map((row): Unnumbered => [row])]);
  const written = entries.map((entry): Written => {
    const { keys, shown, pieces, row, claims, stored } = entry;
    return { entry, before: stored ?? NOTHING_STORED, after: { keys, shown, pieces, claims: claimRows(row, claims) } };
  });

  await writeStoredItems(set);
  await insertRows(tx, "tag", tags);
  await insertRows(tx, "label", labels);
  await restoreItems(tx, restored);
  // The stored links move first, since moving them replaces all the links of their Files.
  const inserted = insertItems(tx, items);
  await runAfter(tx, records ? inserted.then(() => moveRecords(set, records)) : inserted, dependants(set, written));
  for (const { row, content } of entries) {
    if (content !== undefined) await replaceContent(tx, { item_id: row.id }, Buffer.from(content));
  }
  if (set.entries.some(({ lostClaim }) => lostClaim)) await dropUnusedTags(set, set.entries);
}
