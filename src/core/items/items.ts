// What works the same for every kind of item.

import type { ItemRef } from "../../values/items.ts";
import { type Condition, findItem, matching, missing, tryItem, visibleItems } from "../access/read-gate.ts";
import { type Caller, type CallerScope, type Scope, scanning, tryScope } from "../access/scope.ts";
import { coreWrite } from "../access/write-gate.ts";
import { checkMayDelete } from "../claims/edit.ts";
import { forgetOriginals } from "../claims/originals/keep.ts";
import { engineOf } from "../storage/database.ts";
import { deleteItems } from "./item-writes.ts";

export const deleteItem = (scope: Scope, ref: ItemRef) =>
  coreWrite(scope, async (tx) => {
    const item = await findItem(tx, ref);
    (await checkMayDelete(tx, [item]))(item);
    await forgetOriginals(tx, [item]);
    await deleteItems(tx, [item]);
    if (item.parent_id) tx.ledger.mention(await findItem(tx, { id: item.parent_id }));
  });

/** The caller's scope in the owner that holds the item, if the item is visible there. */
export async function scopeHolding(caller: Caller, ref: ItemRef & { id: number }): Promise<CallerScope | undefined> {
  const row = await engineOf(caller.store)
    .reads.selectFrom("item")
    .select("owner_id")
    .where("id", "=", ref.id)
    .executeTakeFirst();
  const owner = row && caller.directory.owners.get(row.owner_id);
  const scope = owner && tryScope(caller, owner);
  return scope && (await tryItem(scope, ref)) ? scope : undefined;
}

/** Refuses an item that is not among those that `within` selects, as if it were absent. */
export async function requireWithin(scope: Scope, ref: ItemRef, within: Condition): Promise<void> {
  const item = await visibleItems(scanning(scope))
    .where(matching(scope, ref))
    .where(within)
    .select("item.id")
    .executeTakeFirst();
  if (!item) throw missing(scope, ref);
}
