// A list's members change in steps. A step is worked out from a snapshot, and is saved only if no other node has saved
// one since. It takes no owner's lock, so that lists never hold up a write on PostgreSQL.
import { insertRows } from "../../db/rows.ts";
import type { ListMemberRow, ListStateRow } from "../../db/tables.ts";
import type { Scope } from "../access/scope.ts";
import { type Transaction, unseal } from "../storage/database.ts";
import { isCurrentRowOf } from "./members.ts";

/** Undefined until the list's first step has been saved. */
export const listState = (scope: Scope, listId: number): Promise<ListStateRow | undefined> =>
  unseal(scope).db.selectFrom("list_state").selectAll().where("list_id", "=", listId).executeTakeFirst();

export interface MemberChanges {
  /** The items whose current rows are deleted. */
  replaced: number[];
  /** The rows that take their places, ended ones included, and those of new members. */
  rows: ListMemberRow[];
}

/** `state.step` is one more than that of the state that was read. False means that another node was quicker. */
export function saveStep(scope: Scope, state: ListStateRow, { replaced, rows }: MemberChanges): Promise<boolean> {
  const { engine } = unseal(scope);
  // Only jobs move `forgotten_until` and `told_until`, and they may have done so since the state was read.
  const { list_id, forgotten_until: _, told_until: __, ...changes } = state;
  return engine.transaction(async (db) => {
    const saved = await db
      .insertInto("list_state")
      .values(state)
      .onConflict((conflict) =>
        conflict
          .column("list_id")
          .doUpdateSet(changes)
          .where("list_state.step", "=", state.step - 1),
      )
      .returning("step")
      .executeTakeFirst();
    if (!saved) return false;
    if (replaced.length > 0) {
      await db
        .deleteFrom("list_member")
        .where(isCurrentRowOf(scope, list_id, replaced))
        .execute();
    }
    await insertRows({ engine, db }, "list_member", rows);
    return true;
  });
}

/** Makes the list's next update work it out anew. */
export async function forgetBasis(tx: Transaction, listId: number): Promise<void> {
  await unseal(tx)
    .db.updateTable("list_state")
    .set((eb) => ({ basis: "{}", step: eb("step", "+", 1) }))
    .where("list_id", "=", listId)
    .execute();
}
