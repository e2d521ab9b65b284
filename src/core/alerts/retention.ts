import { type SqlBool, sql } from "kysely";
import { deleteRows } from "../../db/rows.ts";
import { engineOf } from "../storage/database.ts";
import type { Store } from "../storage/store.ts";
import type { Pruning } from "../upkeep/retention.ts";

/** An alert takes its items with it, which may be many, so only a few go at a time. */
export const pruneAlerts: Pruning = async (store, before) => {
  const engine = engineOf(store);
  const old = await engine.scans.selectFrom("alert").select("id").where("raised_at", "<", before).limit(20).execute();
  const ids = old.map(({ id }) => id);
  if (ids.length > 0) await engine.transaction((db) => db.deleteFrom("alert").where(engine.among("id", ids)).execute());
  return ids.length > 0;
};

/** Forgets some matches of items that have been deleted, and says whether there may be more. */
export async function dropOrphanedMatches(store: Store): Promise<boolean> {
  const engine = engineOf(store);
  const isGone = sql<SqlBool>`not exists (select 1 from item where item.id = watch_match.item_id)`;
  const rows = await engine.scans.selectFrom("watch_match").selectAll().where(isGone).limit(20_000).execute();
  if (rows.length > 0) await engine.transaction((db) => deleteRows({ engine, db }, "watch_match", rows));
  return rows.length > 0;
}
