// The items that have fitted a watch. Each raises an alert only once, however often it is sent again or changed.
import { sql } from "kysely";
import { insertRows } from "../../db/rows.ts";
import { slicesOf } from "../../values/items.ts";
import type { Condition } from "../access/read-gate.ts";
import type { Tx } from "../access/write-gate.ts";
import { unseal } from "../storage/database.ts";

const ROWS_AT_ONCE = 50_000;

export const isNewToWatch = (watchId: number): Condition =>
  sql`(select 1 from watch_match where watch_id = ${watchId} and item_id = item.id) is null`;

export async function addWatchMatches(tx: Tx, watch_id: number, ids: readonly number[]): Promise<void> {
  for (const slice of slicesOf(ids, ROWS_AT_ONCE)) {
    const rows = slice.map((item_id) => ({ watch_id, item_id }));
    await insertRows(unseal(tx), "watch_match", rows, "nothing");
  }
}

export async function replaceWatchMatches(tx: Tx, watchId: number, ids: readonly number[]): Promise<void> {
  await unseal(tx).db.deleteFrom("watch_match").where("watch_id", "=", watchId).execute();
  await addWatchMatches(tx, watchId, ids);
}
