// The only code that changes the `item` table, so that stamps, counters and tombstones always follow.

import { insertRows, noteDifferences, updateRows } from "../../db/rows.ts";
import type { ItemRow, TombstoneRow } from "../../db/tables.ts";
import { invalid } from "../../values/errors.ts";
import { assessConfidence, assessRating } from "../../values/indicators/assessment.ts";
import { groupBy, type ItemKind } from "../../values/items.ts";
import { fold, quote } from "../../values/text.ts";
import type { VisibleItem } from "../access/read-gate.ts";
import type { Scope } from "../access/scope.ts";
import type { CoreTx } from "../access/write-gate.ts";
import { markDue } from "../search/due.ts";
import { changesBetween, recordChanges } from "./history.ts";

/** A row to fill in and give to `insertItems`. */
export function blankItem(tx: CoreTx, id: number, kind: ItemKind, type: string, name: string): ItemRow {
  return {
    id,
    owner_id: tx.owner.id,
    kind,
    type,
    level: 0,
    private_to: 0,
    active: 1,
    changed_at: 0,
    date_added: tx.now,
    last_modified: tx.now,
    rating: null,
    confidence: null,
    verdict: null,
    assessed_rating: null,
    assessed_confidence: null,
    active_locked: 0,
    deactivated: 0,
    worked_on: 0,
    observations: 0,
    last_observed: null,
    false_positives: 0,
    last_false_positive: null,
    parent_id: null,
    wake_at: null,
    valid_until: null,
    via: null,
    name,
    name_key: null,
    xid: null,
    fields: null,
  };
}

/** Stamps and counts the item, and fills in the columns that are computed from the others. */
function settle(tx: CoreTx, item: ItemRow): void {
  item.changed_at = tx.ledger.nextStamp();
  if (item.kind === "indicator") {
    item.assessed_rating = assessRating(item);
    item.assessed_confidence = assessConfidence(item);
  } else {
    item.name_key = fold(item.name);
  }
  tx.ledger.count(item, 1);
  tx.ledger.mention(item);
}

function tombstone(tx: CoreTx, item: ItemRow, reason: TombstoneRow["reason"], keys: string[] = []): TombstoneRow {
  const { id, owner_id, kind, type, level, private_to, date_added, name } = item;
  const [key1 = null, key2 = null, key3 = null] = keys;
  const fields = kind === "indicator" ? item.fields : null;
  const changed_at = tx.ledger.nextStamp();
  return {
    owner_id,
    changed_at,
    item_id: id,
    reason,
    kind,
    type,
    level,
    private_to,
    date_added,
    name,
    fields,
    key1,
    key2,
    key3,
  };
}

export async function insertItems(tx: CoreTx, items: ItemRow[]): Promise<void> {
  for (const item of items) settle(tx, item);
  await insertRows(tx, "item", items);
  await markDue(tx, items);
}

/**
 * Call it for Files that are split off again under their old ids. Their tombstones stay, as `hidden`, because a reader
 * who cannot see such a File now must still learn that it went away.
 */
export async function restoreItems({ db, engine }: CoreTx, items: readonly ItemRow[]): Promise<void> {
  if (items.length === 0) return;
  const tombstones = db.updateTable("tombstone").where(
    engine.among(
      "item_id",
      items.map(({ id }) => id),
    ),
  );
  await tombstones.where("reason", "=", "joined").set({ reason: "hidden" }).execute();
}

/** Refuses to make a shared indicator private, or one member of a community could take it away from all the others. */
export function checkMayTurnPrivate({ owner }: Scope, item: ItemRow, privateTo: number): void {
  if (privateTo === 0 || item.private_to === privateTo || owner.id === privateTo) return;
  throw invalid(
    `privateFlag cannot hide an indicator that ${quote(owner.name)} already shares with its members. A private File cannot be joined to a shared one either.`,
  );
}

export interface ItemEdit {
  /** As it is stored, read inside this write. */
  before: ItemRow;
  /** A changed copy. With no difference, the item is only marked as changed. */
  after: ItemRow;
}

/**
 * The assets of these items. They are read past the gate, since an asset follows its parent whatever the writer may
 * see.
 */
const childrenOf = async (tx: CoreTx, parents: readonly ItemRow[]) => {
  const ids = parents.filter(({ kind }) => kind === "victim" || kind === "group").map(({ id }) => id);
  return ids.length === 0
    ? []
    : tx.db.selectFrom("item").selectAll().where(tx.engine.among("parent_id", ids)).execute();
};

/**
 * Every change of an item's level or private flag passes through here. The change is checked, and a tombstone tells the
 * readers who can no longer see the indicator.
 */
export async function updateItems(tx: CoreTx, edits: readonly ItemEdit[]): Promise<void> {
  const markers: TombstoneRow[] = [];
  const changed = new Set<string>();
  for (const { before, after } of edits) {
    checkMayTurnPrivate(tx, before, after.private_to);
    const turnsHidden =
      after.level > before.level || (after.private_to !== 0 && after.private_to !== before.private_to);
    if (turnsHidden && before.kind === "indicator") markers.push(tombstone(tx, before, "hidden"));
    tx.ledger.count(before, -1);
    tx.ledger.mention(before);
    settle(tx, after);
    noteDifferences(after, before, changed);
  }
  // Only the changed columns are set, because setting a column rewrites its indexes even when the value is the same.
  const rows = edits.map(({ after }) => after);
  await updateRows(
    tx,
    "item",
    ["id"],
    rows,
    Object.keys(blankItem(tx, 0, "task", "", "")).filter((column) => changed.has(column)),
  );
  await insertRows(tx, "tombstone", markers);
  await markDue(tx, rows);

  const relabelled = edits.filter(({ before, after }) => before.level !== after.level).map(({ after }) => after);
  const levels = new Map(relabelled.map(({ id, level }) => [id, level]));
  const children = await childrenOf(tx, relabelled);
  const follow = (child: ItemRow) => ({ ...child, level: levels.get(child.parent_id ?? 0) ?? child.level });
  if (children.length > 0)
    await updateItems(
      tx,
      children.map((child) => ({ before: child, after: follow(child) })),
    );
}

/** A user's own change to one item, or to something on it. */
export async function editItem(tx: CoreTx, before: VisibleItem, changes: Partial<ItemRow> = {}): Promise<VisibleItem> {
  const after: VisibleItem = { ...before, ...changes, worked_on: 1 };
  await updateItems(tx, [{ before, after }]);
  await recordChanges(tx, after, changesBetween({ row: before }, { row: after }));
  return after;
}

/** Marks items as changed, for those who pull changes. */
export const touchItems = (tx: CoreTx, items: readonly ItemRow[]) =>
  updateItems(
    tx,
    items.map((before) => ({ before, after: { ...before } })),
  );

/** Gives new stamps to groups that a write changes only in passing, and that its audit row is not about. */
export const restampItems = (tx: CoreTx, ids: readonly number[]) =>
  updateRows(
    tx,
    "item",
    ["id"],
    ids.map((id) => ({ id, changed_at: tx.ledger.nextStamp() })),
  );

/** Deletes items with their assets. The foreign keys delete everything else that belongs to them. */
export async function deleteItems(
  tx: CoreTx,
  parents: readonly ItemRow[],
  reason: "deleted" | "joined" = "deleted",
): Promise<void> {
  if (parents.length === 0) return;
  const items = [...parents, ...(await childrenOf(tx, parents))];
  const ids = items.map(({ id }) => id);
  const keyRows = await tx.db
    .selectFrom("item_key")
    .select(["item_id", "key"])
    .where(tx.engine.among("item_id", ids))
    .orderBy("key")
    .execute();
  const keys = groupBy(keyRows, ({ item_id }) => item_id);
  const tombstones = items.map((item) => {
    tx.ledger.count(item, -1);
    tx.ledger.mention(item);
    return tombstone(
      tx,
      item,
      reason,
      keys.get(item.id)?.map(({ key }) => key),
    );
  });
  await insertRows(tx, "tombstone", tombstones);
  await tx.db.deleteFrom("item").where(tx.engine.among("id", ids)).execute();
}
