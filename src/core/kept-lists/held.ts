// The members that wait for approval.
import { type SqlBool, sql } from "kysely";
import type { Page } from "../../values/items.ts";
import type { Stamp } from "../../values/time.ts";
import type { Scope } from "../access/scope.ts";
import { listRows } from "../query/listing.ts";
import { type Transaction, unseal } from "../storage/database.ts";
import { membersOf } from "./members.ts";

/** The condition is written out, or the planner could not tell that the index of held members covers it. */
const heldOf = (scope: Scope, listId: number) =>
  membersOf(scope, listId).where(sql<SqlBool>`standing = 'held' and went_at = 0`);

/** In the order in which they were held. */
export const heldMembers = (scope: Scope, listId: number, page: Page) =>
  listRows(heldOf(scope, listId).selectAll().orderBy("came_at"), page);

export const heldAfter = (scope: Scope, listId: number, after: Stamp, limit: number) =>
  heldOf(scope, listId)
    .where("came_at", ">", after)
    .select(["item_id", "came_at"])
    .orderBy("came_at")
    .limit(limit)
    .execute();

export async function saveTold(tx: Transaction, listId: number, until: Stamp): Promise<void> {
  await unseal(tx).db.updateTable("list_state").set({ told_until: until }).where("list_id", "=", listId).execute();
}
