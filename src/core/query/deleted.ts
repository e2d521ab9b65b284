// The values that an owner once held and holds no more.
import { type SqlBool, sql } from "kysely";
import type { IndicatorType } from "../../values/indicators/indicator-types.ts";
import type { Page } from "../../values/items.ts";
import type { Millis } from "../../values/time.ts";
import { awaitLongCommit, isVisibleItem, visible, visibleTombstones } from "../access/read-gate.ts";
import { type Scope, scanning } from "../access/scope.ts";
import { requireDeletionsKept } from "./forgotten.ts";
import { listRows } from "./listing.ts";

// A value leaves the list only if the reader can see its new item. Otherwise the list would reveal a hidden one.
const isHeldAgain = (scope: Scope) => sql<SqlBool>`exists (select 1 from item_key
  where item_key.owner_id = tombstone.owner_id and item_key.type = tombstone.type
    and item_key.key in (tombstone.key1, tombstone.key2, tombstone.key3)
    and ${isVisibleItem(scope, "item_key.item_id")})`;

// Adding 0 keeps SQLite from choosing the index by time, which would read every later tombstone for each row.
const wasDeletedAgain = (scope: Scope) => sql<SqlBool>`exists (select 1 from tombstone as later
  where ${visible(scope, "later")} and later.key1 = tombstone.key1 and later.type = tombstone.type
    and coalesce(later.key2, '') = coalesce(tombstone.key2, '') and coalesce(later.key3, '') = coalesce(tombstone.key3, '')
    and later.changed_at + 0 > tombstone.changed_at)`;

/** Each value once, in the order of its last deletion. */
export async function listDeleted(
  scope: Scope,
  type: IndicatorType | undefined,
  since: Millis | undefined,
  page: Page,
) {
  await awaitLongCommit(scope);
  let query = visibleTombstones(scanning(scope))
    .where("kind", "=", "indicator")
    .where("reason", "=", "deleted")
    .where(sql<SqlBool>`not ${isHeldAgain(scope)} and not ${wasDeletedAgain(scope)}`);
  if (type) query = query.where("type", "=", type.name);
  if (since !== undefined) query = query.where("changed_at", ">=", since * 1000);
  const deleted = await listRows(query.select(["type", "name", "changed_at"]).orderBy("changed_at"), page);
  if (since !== undefined) {
    await requireDeletionsKept(scope, since * 1000, "deletedSince", "Read the whole list again, or give a later time.");
  }
  return deleted;
}
