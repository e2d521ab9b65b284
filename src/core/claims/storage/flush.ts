// Ends a write: derives what was changed, and writes the differences with a statement per table, none per record.

import { sql } from "kysely";
import { insertion, insertRows, type Statement, send } from "../../../db/rows.ts";
import { NOBODY, type Tables } from "../../../db/tables.ts";
import { changesBetween, historyRow } from "../../items/history.ts";
import { deleteItems, insertItems, restoreItems, updateItems } from "../../items/item-writes.ts";
import { linkRow, RENEW_LINK } from "../../items/links.ts";
import { replaceContent } from "../../storage/blobs.ts";
import type { Entry, Stored } from "../entry.ts";
import { settle, type Unnumbered } from "../settle.ts";
import type { WorkingSet } from "../working-set.ts";
import { differences, differs } from "./differences.ts";
import { moveRecords, placesOf, planRecords } from "./file-records.ts";
import { loadTags } from "./load.ts";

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

async function giveIds({ tx }: WorkingSet, unnumbered: Unnumbered): Promise<void> {
  const { rows, holders } = unnumbered;
  const ids = await tx.engine.newIds(tx.db, rows.length);
  rows.forEach((row, index) => {
    row.id = ids[index] ?? 0;
    const holder = holders[index];
    if (holder) holder.id = row.id;
  });
}

const unnumbered = (rows: { id: number }[]): Unnumbered => ({ rows, holders: rows.map(() => undefined) });

const isNew = ({ id }: { id: number }) => id === 0;

/** A tag that nobody declared goes when the last item loses it, if that is a source's doing. */
async function dropUnusedTags({ tx: { db, engine }, tags }: WorkingSet, entries: readonly Entry[]): Promise<void> {
  function lost({ stored, shown, gone }: Entry) {
    const kept = new Set(gone ? [] : shown.tags.map(({ id }) => id));
    return stored?.shown.tags.filter(({ id }) => !kept.has(id)) ?? [];
  }
  const losses = entries.flatMap(lost);
  const ids = [...new Set(losses.map(({ id }) => id))];
  if (ids.length === 0) return;
  const isUnused = sql<boolean>`not exists (select 1 from item_tag where item_tag.tag_id = tag.id)`;
  await db.deleteFrom("tag").where(engine.among("id", ids)).where("declared", "=", 0).where(isUnused).execute();
  // A later slice of this write must not take them for stored.
  for (const { name_key } of losses) tags.delete(name_key);
}

/** Updates the stored items that changed, and deletes those that are gone or that another has absorbed. */
async function writeStoredItems({ tx, entries, options }: WorkingSet): Promise<void> {
  const stored: { entry: Entry; before: Stored }[] = [];
  for (const entry of entries) if (entry.stored) stored.push({ entry, before: entry.stored });
  const edits = [];
  const history = [];
  for (const { entry, before } of stored.filter(({ entry }) => !entry.mergedInto && !entry.gone)) {
    const changes = entry.revised ? changesBetween(before, entry) : [];
    const isQuiet = !entry.changed && changes.length === 0;
    if (isQuiet && !differs(entry.row, before.row)) continue;
    edits.push({ before: before.row, after: entry.row });
    // A renewal, or a batch record that repeats itself, is news for those who pull changes but would fill the history.
    const { valid_until, via } = before.row;
    const isRenewal =
      isQuiet && (options.source?.kind === "user" || !differs({ ...entry.row, valid_until, via }, before.row));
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

  // A File that is split off needs its id before its records can follow it, and its records before it is derived.
  const hasMoves = set.splits.size > 0 || set.entries.some(({ mergedInto }) => mergedInto);
  if (hasMoves) await giveIds(set, unnumbered(items.filter(isNew)));
  const records = hasMoves ? await planRecords(set) : undefined;

  const fresh = unnumbered(items.filter(isNew));
  for (const entry of entries) settle(set, entry, fresh);
  const [tags, labels] = [[...set.tags.values()].filter(isNew), [...set.labels.values()].filter(isNew)];
  await giveIds(set, { rows: fresh.rows.concat(tags, labels), holders: fresh.holders });

  await writeStoredItems(set);
  await insertRows(tx, "tag", tags);
  await insertRows(tx, "label", labels);
  await restoreItems(tx, restored);
  await insertItems(tx, items);
  // The stored links move first, since moving them replaces all the links of their Files.
  if (records) await moveRecords(set, records);
  for (const statement of differences(tx.engine, entries)) await send(tx, statement);
  await send(tx, linkStatement(set));
  for (const { row, content } of entries) {
    if (content !== undefined) await replaceContent(tx, { item_id: row.id }, Buffer.from(content));
  }
  if (set.entries.some(({ lostClaim }) => lostClaim)) await dropUnusedTags(set, set.entries);
}
