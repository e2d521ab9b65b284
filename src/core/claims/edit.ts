// Changes to the claims of stored items that come from no draft. All of them end as a draft does: derive, then write.

import type { ItemRow } from "../../db/tables.ts";
import { HIGHEST_LEVEL } from "../../values/access.ts";
import { Refusal } from "../../values/errors.ts";
import type { ItemRef } from "../../values/items.ts";
import { quote } from "../../values/text.ts";
import { asWritten, findItem, type VisibleItem } from "../access/read-gate.ts";
import type { CoreTx } from "../access/write-gate.ts";
import { editItem } from "../items/item-writes.ts";
import { editorOf } from "./drafts/by-person.ts";
import { levelsOfTexts } from "./drafts/draft-words.ts";
import { defaultWriteOptions } from "./drafts/options.ts";
import type { Editor } from "./drafts/removal.ts";
import { type Claimed, isFile, type Shown } from "./entry.ts";
import { finish } from "./groups/finish.ts";
import { textsOf } from "./rules/claim.ts";
import { hashesIn } from "./rules/hashes.ts";
import { hashesOfItem, labelsOfOwner, loadClaims, loadItems, openEntries } from "./storage/load.ts";
import { WorkingSet } from "./working-set.ts";

/** Lets `change` work on the claims of the owner's items with these ids, hidden ones included, and derives them again. */
export async function reviseItems(
  tx: CoreTx,
  ids: readonly number[],
  change: (entry: Claimed, set: WorkingSet) => unknown,
): Promise<WorkingSet> {
  const set = new WorkingSet(tx, defaultWriteOptions);
  await loadItems(set, [], ids);
  await openEntries(set, set.entries);
  for (const entry of set.claimed) {
    entry.revised = true;
    await change(entry, set);
  }
  await finish(set);
  return set;
}

/**
 * The hash by which a request names a File. What it says goes to that part if the File is ever split. A path that holds
 * several hashes only finds the File and does not claim that they belong together, so its first hash counts.
 */
export function hashesInRef(item: ItemRow, ref: ItemRef): number {
  const all = hashesOfItem(item);
  const named = (isFile(item) && "value" in ref && hashesIn(ref.value.parts) & all) || all;
  return named & -named;
}

/** A person's edit of one item that they can see. It gives the item and its rows as they are afterwards. */
export async function editClaims(
  tx: CoreTx,
  ref: ItemRef,
  edit: (editor: Editor, item: VisibleItem) => unknown,
): Promise<{ item: VisibleItem; shown: Shown }> {
  const item = await findItem(tx, ref);
  tx.ledger.mention(item);
  const set = await reviseItems(tx, [item.id], (entry, set) =>
    edit(editorOf(set, entry, hashesInRef(item, ref)), item),
  );
  const [{ row, shown }] = set.entries as [Claimed];
  return { item: asWritten(row), shown };
}

/** Records that a person changed something about the item that no claim holds, such as a link. */
export async function markWorkedOn(tx: CoreTx, item: VisibleItem, ref: ItemRef): Promise<void> {
  if (!isFile(item)) await editItem(tx, item);
  else await editClaims(tx, ref, ({ entry }) => Object.assign(entry, { changed: true }));
}

/** Gives a check that refuses to delete one of these items if that would destroy a text above the writer's clearance. */
export async function checkMayDelete(tx: CoreTx, items: readonly ItemRow[]): Promise<(item: ItemRow) => void> {
  if (tx.clearance === HIGHEST_LEVEL) return () => {};
  const loaded = await loadClaims(tx, items, await labelsOfOwner(tx, tx.owner.id));
  return ({ id, name }) => {
    const claims = loaded.get(id)?.claims ?? [];
    const levelOf = levelsOfTexts(claims);
    if (claims.every(({ said }) => textsOf(said).every((text) => levelOf(text) <= tx.clearance))) return;
    throw new Refusal("roleTooLow", `Deleting ${quote(name)} needs a higher clearance than yours.`);
  };
}
