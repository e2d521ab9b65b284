// What an owner holds and when it last changed, worked out without scanning its items.
import { sql } from "kysely";
import type { Stamp } from "../../values/time.ts";
import { visible, visibleCounters } from "../access/read-gate.ts";
import { type Scope, scanning } from "../access/scope.ts";
import { unseal } from "../storage/database.ts";

/** How many visible indicators there are of each type, active or not. A type with none is left out. */
export async function indicatorTotals(scope: Scope): Promise<Map<string, number>> {
  const totals = await visibleCounters(scope)
    .where("kind", "=", "indicator")
    .where("total", ">", 0)
    .select(["type", sql<number>`sum(total)`.as("total")])
    .groupBy("type")
    .execute();
  return new Map(totals.map(({ type, total }) => [type, total]));
}

/** The organization whose private indicators the scope sees in this owner, or 0 if it has never had any there. */
export async function privateHolder(scope: Scope): Promise<number> {
  const own = await visibleCounters(scope).where("private_to", "<>", 0).select("private_to").executeTakeFirst();
  return own?.private_to ?? 0;
}

async function lastStamp(scope: Scope, table: "item" | "tombstone", types: string[], after: Stamp): Promise<Stamp> {
  const row = await unseal(scanning(scope))
    .db.selectFrom(table)
    .where(visible(scope, table))
    .where("changed_at", ">", after)
    // The concatenation keeps the planner off the index by type, which would have to sort.
    .where(sql`type || ''`, "in", types)
    .select("changed_at")
    .orderBy("changed_at", "desc")
    .limit(1)
    .executeTakeFirst();
  return row?.changed_at ?? 0;
}

/**
 * The latest stamp after `after` on an indicator of these types that the scope can see, or could see before it went
 * away. It is 0 if there is none.
 */
export async function lastChangeAfter(scope: Scope, types: string[], after: Stamp): Promise<Stamp> {
  // Items come first: one that is deleted in between is then found among the tombstones.
  const changed = await lastStamp(scope, "item", types, after);
  return Math.max(changed, await lastStamp(scope, "tombstone", types, Math.max(changed, after)));
}
