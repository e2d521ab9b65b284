// Finds indicators by their keys, many at a time.
import { sql } from "kysely";
import { manyRows } from "../../db/many-rows.ts";
import { Cidr, Host } from "../../values/indicators/indicator-types.ts";
import { type ThroughGate, visible } from "../access/read-gate.ts";
import { type Scope, scanning } from "../access/scope.ts";
import { unseal } from "../storage/database.ts";
import { selectedItems } from "./listing.ts";

/** Up to this many keys, answering at once is quicker than handing the query to a connection for long reads. */
const FEW_KEYS = 200;

export type KeyedItem = Awaited<ReturnType<typeof itemsWithKeys>>[number];

/** One row for each key that a visible item has, in any type. */
export function itemsWithKeys(scope: Scope, keys: readonly string[]) {
  const { db, engine } = unseal(keys.length > FEW_KEYS ? scanning(scope) : scope);
  // A cross join makes SQLite start from the keys, whatever the size of the owner.
  return db
    .selectFrom("item_key")
    .crossJoin("item")
    .where("item_key.owner_id", "=", scope.owner.id)
    .where(engine.among("item_key.key", keys))
    .whereRef("item.id", "=", "item_key.item_id")
    .where(visible(scope, "item"))
    .$castTo<ThroughGate>()
    .select(["key", "item_key.type", "item.id", "item.name"])
    .select(["item.verdict", "item.rating", "item.confidence", "item.active"])
    .$call(manyRows)
    .execute();
}

/** The distinct shapes of the visible blocks: the first `length` characters of each, and its prefix, as in "192.0/24". */
export async function blockShapes(scope: Scope, length: number): Promise<Set<string>> {
  const shape = sql<string>`substr(item.name, 1, ${sql.lit(length)}) || ltrim(item.name, '0123456789abcdef.:')`;
  const blocks = selectedItems(scanning(scope), { kind: "indicator", type: Cidr.name });
  const rows = await blocks.select(shape.as("shape")).distinct().execute();
  return new Set(rows.map((row) => row.shape));
}

/** The distinct lengths of the visible hosts' names. */
export async function hostLengths(scope: Scope): Promise<Set<number>> {
  const hosts = selectedItems(scanning(scope), { kind: "indicator", type: Host.name });
  const rows = await hosts.select(sql<number>`length(item.name)`.as("length")).distinct().execute();
  return new Set(rows.map((row) => row.length));
}
