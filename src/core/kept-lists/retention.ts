// Removes the rows that no list needs any more, a slice at a time so that no write waits long.
import { type SqlBool, sql } from "kysely";
import { deleteRows } from "../../db/rows.ts";
import type { Millis } from "../../values/time.ts";
import { engineOf } from "../storage/database.ts";
import type { Store } from "../storage/store.ts";

const SLICE = 5000;

const sliceOf = (store: Store, listId: number) =>
  engineOf(store)
    .scans.selectFrom("list_member")
    .select(["list_id", "went_at", "rank", "item_id"])
    .where("list_id", "=", listId)
    .orderBy("went_at")
    .limit(SLICE);

/** Forgets the rows that ended before a time, and says whether there may be more. */
export async function pruneListHistory(store: Store, before: Millis): Promise<boolean> {
  const engine = engineOf(store);
  let hasMore = false;
  for (const { list_id } of await engine.reads.selectFrom("list_state").select("list_id").execute()) {
    const rows = await sliceOf(store, list_id)
      .where("went_at", ">", 0)
      .where("went_at", "<", before * 1000)
      .execute();
    const newest = rows.at(-1)?.went_at;
    if (newest === undefined) continue;
    hasMore = true;
    await engine.transaction(async (db) => {
      const state = db.updateTable("list_state").where("list_id", "=", list_id).where("forgotten_until", "<", newest);
      await state.set({ forgotten_until: newest }).execute();
      await deleteRows({ engine, db }, "list_member", rows);
    });
  }
  return hasMore;
}

/** Drops the members of lists that have been removed, and says whether there may be more. */
export async function dropUnusedMembers(store: Store): Promise<boolean> {
  const engine = engineOf(store);
  const removed = await engine.reads
    .selectFrom("list_state")
    .select("list_id")
    .where(sql<SqlBool>`not exists (select 1 from block_list where block_list.id = list_state.list_id)`)
    .executeTakeFirst();
  if (!removed) return false;
  const rows = await sliceOf(store, removed.list_id).execute();
  await engine.transaction(async (db) => {
    await deleteRows({ engine, db }, "list_member", rows);
    if (rows.length === 0) await db.deleteFrom("list_state").where("list_id", "=", removed.list_id).execute();
  });
  return true;
}
