// Writes the differences between a working set and the database: a statement per table, none per record.
import { sql } from "kysely";
import type { Engine } from "../../db/engine.ts";
import { deletion, insertion, insertRows, runAfter, type Statement, update } from "../../db/rows.ts";
import type { Tables } from "../../db/tables.ts";
import type { CoreTx } from "../access/write-gate.ts";
import { deleteItems, insertItems, updateItems } from "../items/item-writes.ts";
import { untypedLink } from "../items/links.ts";
import { replaceContent } from "../storage/blobs.ts";
import { type Entry, type Stored, survivorOf } from "./entry.ts";
import { moveRecords } from "./merge.ts";
import type { WorkingSet } from "./working-set.ts";

const differs = <T extends object>(one: T, other: T) => {
  for (const key in one) if (one[key] !== other[key]) return true;
  return false;
};

/** The rows that a list has lost and gained on each entry. */
function* difference<T extends keyof Tables, V>(
  engine: Engine,
  table: T,
  entries: Entry[],
  listOf: (state: Stored) => V[],
  toRow: (entry: Entry, value: V) => Tables[T],
): Generator<Statement> {
  const lost: Tables[T][] = [];
  const gained: Tables[T][] = [];
  for (const entry of entries) {
    const before = entry.stored && new Set(listOf(entry.stored));
    for (const value of listOf(entry)) if (!before?.delete(value)) gained.push(toRow(entry, value));
    for (const value of before ?? []) lost.push(toRow(entry, value));
  }
  yield deletion(engine, table, lost);
  yield insertion(engine, table, gained);
}

function* attributeStatements(engine: Engine, entries: Entry[]): Generator<Statement> {
  const lost: Partial<Tables["attribute"]>[] = [];
  const added: Tables["attribute"][] = [];
  const updated: Tables["attribute"][] = [];
  const labels: Tables["attribute_label"][] = [];
  const sources: Tables["attribute_source"][] = [];
  for (const { row: item, attributes, stored } of entries) {
    const before = stored && new Map(stored.attributes.map((attribute) => [attribute.row.id, attribute]));
    for (const attribute of attributes) {
      const { row } = attribute;
      const old = before?.get(row.id);
      before?.delete(row.id);
      row.item_id = item.id;
      const key = { item_id: item.id, attribute_id: row.id };
      if (!old) added.push(row);
      else if (old.stored && differs(row, old.stored)) updated.push(row);
      for (const label of old ? [] : attribute.labels) labels.push({ ...key, label_id: label.id });
      for (const source_id of attribute.sources) {
        if (!old?.sources.includes(source_id)) sources.push({ ...key, source_id });
      }
    }
    for (const id of before?.keys() ?? []) lost.push({ item_id: item.id, id });
  }
  yield deletion(engine, "attribute", lost);
  yield insertion(engine, "attribute", added);
  yield update(engine, "attribute", ["item_id", "id"], updated);
  yield insertion(engine, "attribute_label", labels);
  yield insertion(engine, "attribute_source", sources);
}

const RENEW_CLAIM = sql`(item_id, source_id) do update set run_id = excluded.run_id, live = excluded.live,
  first_seen = excluded.first_seen, last_seen = excluded.last_seen, expires_at = excluded.expires_at, said = excluded.said`;

function claimStatement(engine: Engine, entries: Entry[]): Statement {
  const claims: Tables["claim"][] = [];
  for (const { claim, storedClaim, row } of entries) {
    if (claim) claim.item_id = row.id;
    if (claim && (!storedClaim || differs(claim, storedClaim))) claims.push(claim);
  }
  return insertion(engine, "claim", claims, RENEW_CLAIM);
}

/** Everything that refers to the items. */
function* dependants({ tx: { engine, owner }, links }: WorkingSet, entries: Entry[]): Generator<Statement> {
  yield* difference(
    engine,
    "item_key",
    entries,
    ({ keys }) => keys,
    ({ row, keyType }, key) => ({ owner_id: owner.id, key, type: keyType, item_id: row.id }),
  );
  yield* difference(
    engine,
    "item_tag",
    entries,
    ({ tags }) => tags,
    ({ row }, { target, sourceId }) => ({ item_id: row.id, tag_id: target.id, source_id: sourceId }),
  );
  yield* difference(
    engine,
    "item_label",
    entries,
    ({ labels }) => labels,
    ({ row }, { target, sourceId }) => ({ item_id: row.id, label_id: target.id, source_id: sourceId }),
  );
  yield* attributeStatements(engine, entries);
  yield claimStatement(engine, entries);
  const pairs = links.map(([one, other]) => untypedLink(survivorOf(one).row.id, survivorOf(other).row.id));
  const betweenTwo = pairs.filter(({ from_id, to_id }) => from_id !== to_id);
  yield insertion(engine, "link", betweenTwo, "nothing");
}

/** Updates the stored items that changed, and deletes those that another has absorbed. */
async function writeStoredItems(tx: CoreTx, all: Entry[]): Promise<void> {
  const edits = [];
  const survivors = new Map<number, number>();
  const absorbed = [];
  for (const { stored, row, changed, mergedInto } of all) {
    if (!stored) continue;
    if (mergedInto) {
      survivors.set(row.id, survivorOf(mergedInto).row.id);
      absorbed.push(stored.row);
    } else if (changed || differs(row, stored.row)) {
      edits.push({ before: stored.row, after: row });
    }
  }
  await updateItems(tx, edits);
  await moveRecords(tx, survivors);
  await deleteItems(tx, absorbed);
}

const isNew = ({ id }: { id: number }) => id === 0;

export async function flush(set: WorkingSet): Promise<void> {
  const { tx } = set;
  const entries = set.entries.filter((entry) => !entry.mergedInto);
  const items = entries.map(({ row }) => row).filter(isNew);
  const [tags, labels] = [[...set.tags.values()].filter(isNew), [...set.labels.values()].filter(isNew)];
  const attributes: Tables["attribute"][] = [];
  const occurrences: [Entry, Tables["occurrence"]][] = [];
  for (const entry of entries) {
    for (const { row } of entry.attributes) if (isNew(row)) attributes.push(row);
    for (const row of entry.occurrences ?? []) if (isNew(row)) occurrences.push([entry, row]);
  }
  const unnumbered = [...items, ...tags, ...labels, ...attributes, ...occurrences.map(([, row]) => row)];
  const ids = await tx.engine.newIds(tx.db, unnumbered.length);
  for (const [index, row] of unnumbered.entries()) row.id = ids[index] ?? 0;

  await writeStoredItems(tx, set.entries);
  await insertRows(tx, "tag", tags);
  await insertRows(tx, "label", labels);
  await runAfter(tx, insertItems(tx, items), dependants(set, entries));
  const placed = occurrences.map(([entry, row]) => ({ ...row, item_id: entry.row.id }));
  await insertRows(tx, "occurrence", placed);
  for (const { row, content } of entries) {
    if (content !== undefined) await replaceContent(tx, { item_id: row.id }, Buffer.from(content));
  }
}
