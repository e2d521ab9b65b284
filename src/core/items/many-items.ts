// A person's edit of many items in one write. Each ends as the same edit of each single item would.

import { sql } from "kysely";
import { insertRows } from "../../db/rows.ts";
import { type LabelRow, toFlag } from "../../db/tables.ts";
import { attempt, Refusal } from "../../values/errors.ts";
import { fold } from "../../values/text.ts";
import { idsOf, type VisibleItem, visibleItems } from "../access/read-gate.ts";
import { type CoreTx, inCore, type Tx } from "../access/write-gate.ts";
import { addTags, editorOf, removeLabels, removeTags } from "../claims/drafts/by-person.ts";
import { addLabels } from "../claims/drafts/draft-words.ts";
import type { Editor } from "../claims/drafts/removal.ts";
import { checkMayDelete, hashesInRef, markWorkedOn, reviseItems } from "../claims/edit.ts";
import { forgetOriginals } from "../claims/originals/keep.ts";
import { historyRow } from "./history.ts";
import { deleteItems } from "./item-writes.ts";
import { type End, linkRow, removeLinks } from "./links.ts";

/** An item that was left as it is. The reason quotes nothing of it, since it may be hidden when the reason is read. */
export interface Skipped {
  id: number;
  reason: string;
}

type Items = readonly VisibleItem[];

const endOf = (item: VisibleItem): End => [item.id, hashesInRef(item, { id: item.id })];

async function editEach(tx: Tx, items: Items, edit: (editor: Editor) => unknown): Promise<Skipped[]> {
  for (const item of items) inCore(tx).ledger.mention(item);
  await reviseItems(inCore(tx), idsOf(items), (entry, set) =>
    edit(editorOf(set, entry, hashesInRef(entry.row, { id: entry.row.id }))),
  );
  return [];
}

export function setTagsOfMany(tx: Tx, items: Items, names: readonly string[], isOn: boolean) {
  const keys = new Set(names.map(fold));
  return editEach(tx, items, (editor) =>
    isOn ? addTags(editor, names) : removeTags(editor.entry, (name) => keys.has(fold(name))),
  );
}

export const setLabelOfMany = (tx: Tx, items: Items, label: LabelRow, isOn: boolean) =>
  editEach(tx, items, ({ set, entry, claim }) =>
    isOn
      ? addLabels(entry, claim, [set.labels.get(label.name_key) ?? label])
      : removeLabels(entry, ({ id }) => id === label.id),
  );

export const setActiveOfMany = (tx: Tx, items: Items, isActive: boolean) =>
  editEach(tx, items, ({ entry }) =>
    Object.assign(entry.row, { active: toFlag(isActive), deactivated: toFlag(!isActive) }),
  );

export async function deleteMany(writing: Tx, items: Items): Promise<Skipped[]> {
  const tx = inCore(writing);
  const check = await checkMayDelete(tx, items);
  const kept = new Set(items.filter((item) => attempt(() => check(item)) instanceof Refusal));
  const doomed = items.filter((item) => !kept.has(item));
  await forgetOriginals(tx, doomed);
  await deleteItems(tx, doomed);
  return [...kept].map(({ id }) => ({ id, reason: "Deleting it needs a higher clearance than yours." }));
}

/** A victim is linked and unlinked together with its assets. */
async function assetsOfVictims(tx: CoreTx, items: Items) {
  const ids = idsOf(items.filter(({ kind }) => kind === "victim"));
  if (ids.length === 0) return [];
  return visibleItems(tx).where(tx.engine.among("parent_id", ids)).select(["id", "parent_id"]).execute();
}

/** The caller must have checked that these kinds can be linked, and that `other` is not among the items. */
export async function setLinkOfMany(writing: Tx, all: Items, other: VisibleItem, isOn: boolean): Promise<Skipped[]> {
  const tx = inCore(writing);
  const assets = await assetsOfVictims(tx, [...all, other]);
  const withAssets = new Set(assets.map(({ parent_id }) => parent_id));
  const lacksAsset = ({ id, kind }: VisibleItem) => isOn && kind === "victim" && !withAssets.has(id);
  const isSkipped = (item: VisibleItem) => lacksAsset(item) || lacksAsset(other);
  const items = all.filter((item) => !isSkipped(item));
  const assetEnds = (isOthers: boolean) =>
    assets.filter(({ parent_id }) => (parent_id === other.id) === isOthers).map(({ id }): End => [id, 0]);
  const [near, far] = [
    [...items.map(endOf), ...assetEnds(false)],
    [endOf(other), ...assetEnds(true)],
  ];
  if (items.length > 0) {
    const among = (column: string, ends: End[]) =>
      tx.engine.among(
        column,
        ends.map(([id]) => id),
      );
    const rows = near.flatMap((one) => far.map((end) => linkRow(one, end, "")));
    if (isOn) await insertRows(tx, "link", rows, "nothing");
    else {
      await removeLinks(tx, sql`${among("from_id", near)} and ${among("to_id", far)}`);
      await removeLinks(tx, sql`${among("from_id", far)} and ${among("to_id", near)}`);
    }
    await editEach(tx, items, ({ entry }) => Object.assign(entry, { changed: true }));
    await markWorkedOn(tx, other, { id: other.id });
    // The entry of a write to many items names none of them, so each item's History has to name the other end.
    const change = { field: "link", itemId: other.id, [isOn ? "to" : "from"]: true };
    const history = items.map((item) => historyRow(tx, item, [change]));
    await insertRows(tx, "history", history);
  }
  return all.filter(isSkipped).map(({ id }) => ({ id, reason: "A victim needs an asset before it can be linked." }));
}
