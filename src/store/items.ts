// What works the same for every kind of item.
import type { ItemRef } from "../model/items.ts";
import { deleteItems } from "./item-writes.ts";
import { type Condition, findItem, matching, missing, tryItem, visibleItems } from "./read-gate.ts";
import { type Caller, type CallerScope, memberScopes, type Scope, scanning } from "./scope.ts";
import { write } from "./write-gate.ts";

export const deleteItem = (scope: Scope, ref: ItemRef) =>
  write(scope, async (tx) => deleteItems(tx, [await findItem(tx, ref)]));

/** The scope, among the caller's owners, in which the item is visible. */
export async function scopeHolding(caller: Caller, ref: ItemRef): Promise<CallerScope | undefined> {
  for (const scope of memberScopes(caller)) if (await tryItem(scope, ref)) return scope;
  return undefined;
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
