// Writes the differences between a working set and the database: a statement per table, none per record.
import { sql } from "kysely";
import { deleteRows, insertRows, updateRows } from "../../db/rows.ts";
import type { Tables } from "../../db/tables.ts";
import { replaceContent } from "../blobs.ts";
import { deleteItems, insertItems, updateItems } from "../item-writes.ts";
import { untypedLink } from "../links.ts";
import type { Tx } from "../write-gate.ts";
import { type Attachment, type Entry, survivorOf } from "./entry.ts";
import { moveRecords } from "./merge.ts";
import type { WorkingSet } from "./working-set.ts";

const differs = <T extends object>(one: T, other: T) => {
  for (const key in one) if (one[key] !== other[key]) return true;
  return false;
};

async function assignIds(tx: Tx, rows: { id: number }[]): Promise<void> {
  const ids = await tx.engine.newIds(tx.db, rows.length);
  for (const [index, row] of rows.entries()) row.id = ids[index] ?? 0;
}

/** Collects the rows that a list lost and gained on each entry, and writes them. */
async function writeDifference<T extends keyof Tables, V>(
  tx: Tx,
  table: T,
  entries: Entry[],
  listOf: (state: Entry | NonNullable<Entry["stored"]>) => V[],
  toRow: (entry: Entry, value: V) => Tables[T],
): Promise<void> {
  const lost: Tables[T][] = [];
  const gained: Tables[T][] = [];
  for (const entry of entries) {
    const before = entry.stored && new Set(listOf(entry.stored));
    for (const value of listOf(entry)) if (!before?.delete(value)) gained.push(toRow(entry, value));
    for (const value of before ?? []) lost.push(toRow(entry, value));
  }
  await deleteRows(tx, table, lost);
  await insertRows(tx, table, gained);
}

async function writeAttributes(tx: Tx, entries: Entry[]): Promise<void> {
  const [lost, added, updated]: [Partial<Tables["attribute"]>[], Tables["attribute"][], Tables["attribute"][]] = [
    [],
    [],
    [],
  ];
  const labels: Tables["attribute_label"][] = [];
  const sources: Tables["attribute_source"][] = [];
  for (const { row: item, attributes, stored } of entries) {
    const before = new Map(stored?.attributes.map((attribute) => [attribute.row.id, attribute]));
    for (const attribute of attributes) {
      const { row } = attribute;
      const old = before.get(row.id);
      before.delete(row.id);
      row.item_id = item.id;
      const key = { item_id: item.id, attribute_id: row.id };
      if (!old) added.push(row);
      else if (old.stored && differs(row, old.stored)) updated.push(row);
      for (const label of old ? [] : attribute.labels) labels.push({ ...key, label_id: label.id });
      for (const source_id of attribute.sources)
        if (!old?.sources.includes(source_id)) sources.push({ ...key, source_id });
    }
    for (const id of before.keys()) lost.push({ item_id: item.id, id });
  }
  await deleteRows(tx, "attribute", lost);
  await insertRows(tx, "attribute", added);
  await updateRows(tx, "attribute", ["item_id", "id"], updated);
  await insertRows(tx, "attribute_label", labels);
  await insertRows(tx, "attribute_source", sources);
}

const RENEW_CLAIM = sql`(item_id, source_id) do update set run_id = excluded.run_id, live = excluded.live,
  first_seen = excluded.first_seen, last_seen = excluded.last_seen, expires_at = excluded.expires_at, said = excluded.said`;

async function writeClaims(tx: Tx, entries: Entry[]): Promise<void> {
  const claims: Tables["claim"][] = [];
  for (const { claim, storedClaim, row } of entries) {
    if (claim) claim.item_id = row.id;
    if (claim && (!storedClaim || differs(claim, storedClaim))) claims.push(claim);
  }
  await insertRows(tx, "claim", claims, RENEW_CLAIM);
}

export async function flush(set: WorkingSet): Promise<void> {
  const { tx } = set;
  const entries = set.entries.filter((entry) => !entry.mergedInto);
  const isNew = ({ id }: { id: number }) => id === 0;
  const newItems = entries.filter((entry) => !entry.stored).map(({ row }) => row);
  const newTags = [...set.tags.values()].filter(isNew);
  const newLabels = [...set.labels.values()].filter(isNew);
  const newAttributes = entries.flatMap((entry) => entry.attributes.map(({ row }) => row)).filter(isNew);
  const newOccurrences = entries.flatMap(
    (entry) => entry.occurrences?.filter(isNew).map((row) => ({ entry, row })) ?? [],
  );
  await assignIds(tx, [
    ...newItems,
    ...newTags,
    ...newLabels,
    ...newAttributes,
    ...newOccurrences.map(({ row }) => row),
  ]);

  await insertItems(tx, newItems);
  const edits = entries.flatMap(({ stored, row, changed }) =>
    stored && (changed || differs(row, stored.row)) ? { before: stored.row, after: row } : [],
  );
  await updateItems(tx, edits);
  const absorbed = set.entries.flatMap((entry) =>
    entry.mergedInto && entry.stored ? { from: entry.stored.row, to: survivorOf(entry).row } : [],
  );
  await moveRecords(tx, new Map(absorbed.map(({ from, to }) => [from.id, to.id])));
  await deleteItems(
    tx,
    absorbed.map(({ from }) => from),
  );

  await insertRows(tx, "tag", newTags);
  await insertRows(tx, "label", newLabels);
  const owner_id = tx.owner.id;
  await writeDifference(
    tx,
    "item_key",
    entries,
    ({ keys }) => keys,
    ({ row, keyType }, key) => ({ owner_id, key, type: keyType, item_id: row.id }),
  );
  await writeDifference(
    tx,
    "item_tag",
    entries,
    ({ tags }) => tags,
    ({ row }, { target, sourceId }: Attachment<{ id: number }>) => ({
      item_id: row.id,
      tag_id: target.id,
      source_id: sourceId,
    }),
  );
  await writeDifference(
    tx,
    "item_label",
    entries,
    ({ labels }) => labels,
    ({ row }, { target, sourceId }: Attachment<{ id: number }>) => ({
      item_id: row.id,
      label_id: target.id,
      source_id: sourceId,
    }),
  );
  await writeAttributes(tx, entries);
  await writeClaims(tx, entries);
  await insertRows(
    tx,
    "occurrence",
    newOccurrences.map(({ entry, row }) => ({ ...row, item_id: entry.row.id })),
  );
  const links = set.links.map(([one, other]) => untypedLink(survivorOf(one).row.id, survivorOf(other).row.id));
  await insertRows(
    tx,
    "link",
    links.filter(({ from_id, to_id }) => from_id !== to_id),
    "nothing",
  );
  for (const { row, content } of entries)
    if (content !== undefined) await replaceContent(tx, { item_id: row.id }, Buffer.from(content));
}
