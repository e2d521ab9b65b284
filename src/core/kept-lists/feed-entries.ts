// The rows of a list that is a MISP feed. They are as secret as the list, and a withdrawn one may be about an item that
// has been hidden since.
import { type SqlBool, sql } from "kysely";
import { deleteRows, insertRows } from "../../db/rows.ts";
import type { ListFeedEntryRow, ListFeedRow } from "../../db/tables.ts";
import { type Scope, scanning } from "../access/scope.ts";
import { unseal } from "../storage/database.ts";

/** Undefined until the feed is first fetched. */
export const listFeed = (scope: Scope, listId: number): Promise<ListFeedRow | undefined> =>
  unseal(scope).db.selectFrom("list_feed").selectAll().where("list_id", "=", listId).executeTakeFirst();

const entries = (scope: Scope) => unseal(scanning(scope)).db.selectFrom("list_feed_entry").selectAll();

export const entriesOfEvent = (scope: Scope, listId: number, event: number): Promise<ListFeedEntryRow[]> =>
  entries(scope).where("list_id", "=", listId).where("event", "=", event).orderBy("item_id").execute();

/** The sum keeps both engines on the index by item. By the primary key they would read all of the list's rows. */
export const entriesOfItems = (scope: Scope, listId: number, itemIds: readonly number[]): Promise<ListFeedEntryRow[]> =>
  entries(scope)
    .where(unseal(scope).engine.among("item_id", itemIds))
    .where(sql<SqlBool>`list_id + 0 = ${listId}`)
    .execute();

// The literal lets both planners see that the partial index fits.
export const entriesWithdrawnBefore = (scope: Scope, listId: number, seconds: number, limit: number) =>
  entries(scope)
    .where(sql<SqlBool>`list_id = ${listId} and withdrawn = 1 and "timestamp" < ${seconds}`)
    .limit(limit)
    .execute();

export interface FeedChanges {
  /** New rows, and those that replace stored ones. */
  written: readonly ListFeedEntryRow[];
  dropped: readonly ListFeedEntryRow[];
}

/** `feed.step` is one more than that of the row that was read. False means that another node was quicker. */
export function saveFeedStep(scope: Scope, feed: ListFeedRow, { written, dropped }: FeedChanges): Promise<boolean> {
  const [{ engine }, { step, state }] = [unseal(scope), feed];
  return engine.transaction(async (db) => {
    const saved = await db
      .insertInto("list_feed")
      .values(feed)
      .onConflict((conflict) =>
        conflict
          .column("list_id")
          .doUpdateSet({ step, state })
          .where("list_feed.step", "=", step - 1),
      )
      .returning("step")
      .executeTakeFirst();
    if (!saved) return false;
    const keys = [...written, ...dropped].map(({ list_id, event, item_id }) => ({ list_id, event, item_id }));
    await deleteRows({ engine, db }, "list_feed_entry", keys);
    await insertRows({ engine, db }, "list_feed_entry", written);
    return true;
  });
}
