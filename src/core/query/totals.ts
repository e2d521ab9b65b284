// What an owner holds, worked out without scanning its items.
import { sql } from "kysely";
import { visibleCounters } from "../access/read-gate.ts";
import type { Scope } from "../access/scope.ts";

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
