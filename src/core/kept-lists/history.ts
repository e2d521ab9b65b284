// What joined and left a list. A row may be about an item that has been hidden since, so each is checked again.
import { type SqlBool, sql } from "kysely";
import type { ListMemberRow } from "../../db/tables.ts";
import type { Millis, Stamp } from "../../values/time.ts";
import { isVisibleItem, visible, visibleTombstones } from "../access/read-gate.ts";
import { inSnapshot, outbound, type Scope } from "../access/scope.ts";
import { type ChangeFilter, hasVersion } from "../query/published.ts";
import { unseal } from "../storage/database.ts";
import { membersOf } from "./members.ts";

/** The reader can see the item, or could when it was deleted. */
const isKnown = (scope: Scope) => sql<SqlBool>`(${isVisibleItem(scope, "list_member.item_id")} or (
  select 1 from tombstone where tombstone.item_id = list_member.item_id and tombstone.reason = 'deleted'
    and ${visible(scope, "tombstone")} and not exists (select 1 from item where item.id = list_member.item_id)
  limit 1) is not null)`;

export interface ListEvent extends Pick<ListMemberRow, "item_id" | "type" | "name" | "pieces"> {
  stamp: Stamp;
  action: "added" | "removed";
  why: string | null;
  text: string | null;
}

interface EventFilter {
  after: Stamp;
  before: Stamp;
  newestFirst: boolean;
  /** Only the events of the items with these ids, and of deleted ones that had one of these keys. */
  about?: { keys: readonly string[]; itemIds: readonly number[] };
}

/** The first `limit` arrivals and departures that the reader may know of. */
export function listEvents(reader: Scope, listId: number, filter: EventFilter, limit: number) {
  const { after, before, newestFirst, about } = filter;
  const order = newestFirst ? "desc" : "asc";
  return inSnapshot(reader, async (scope): Promise<ListEvent[]> => {
    const { engine, db } = unseal(scope);
    if (!about) await engine.preferIndexOrder(db);
    let rows = membersOf(scope, listId).select(["item_id", "type", "name", "pieces"]).limit(limit);
    if (about) {
      const deleted = await deletedWithKeys(scope, about.keys);
      rows = rows.where(engine.among("item_id", [0, ...about.itemIds, ...deleted]));
    }
    rows = rows.where(isKnown(scope));
    // With a sum in place of the column, the planner takes the index by item.
    const time = (column: string) => sql<Stamp>`${sql.id(column)}${about ? sql` + 0` : sql``}`;
    const arrivals = await rows
      .where("came_why", "is not", null)
      .where(time("came_at"), ">", after)
      .where(time("came_at"), "<", before)
      .select(["came_at as stamp", "came_why as why"])
      .orderBy(time("came_at"), order)
      .execute();
    const departures = await rows
      .where("went_why", "is not", null)
      .where(time("went_at"), ">", after)
      .where(time("went_at"), "<", before)
      .select(["went_at as stamp", "went_why as why", "went_text as text"])
      .orderBy(time("went_at"), order)
      .execute();
    const events = [
      ...arrivals.map((row) => ({ ...row, action: "added" as const, text: null })),
      ...departures.map((row) => ({ ...row, action: "removed" as const })),
    ];
    return events.sort((one, other) => (one.stamp - other.stamp) * (newestFirst ? -1 : 1)).slice(0, limit);
  });
}

export interface MemberNews {
  /** A stamp of the list's own. No two changes of a list share one, and they rise in the order of their commits. */
  stamp: Stamp;
  itemId: number;
  /** False if the indicator has left the list. */
  listed: boolean;
  dateAdded: Millis;
  /** What remains of a block that has had parts cut out of it. */
  pieces?: string[];
}

/**
 * The last word on each indicator that joined, changed on or left the list after one of its stamps, oldest first.
 * An indicator may have been hidden since, so show its pieces only with an item that came through the read gate.
 */
export function memberNews(
  reader: Scope,
  listId: number,
  { after, ids: itemIds, versions }: ChangeFilter,
  limit: number,
) {
  return inSnapshot(outbound(reader), async (scope): Promise<MemberNews[]> => {
    const { engine, db } = unseal(scope);
    if (!itemIds) await engine.preferIndexOrder(db);
    // With a sum in place of the column, the planner takes the index by item.
    const stamp = sql<Stamp>`stamp${itemIds ? sql` + 0` : sql``}`;
    const isLastWord = sql<SqlBool>`(went_at = 0 or (select 1 from list_member as later
      where later.list_id = list_member.list_id and later.item_id = list_member.item_id
        and later.stamp + 0 > list_member.stamp limit 1) is null)`;
    const rows = await membersOf(scope, listId)
      .where(stamp, ">", after)
      .$if(itemIds !== undefined, (query) => query.where(engine.among("item_id", itemIds ?? [])))
      .$if(versions !== undefined, (query) => query.where(hasVersion(scope, versions ?? [], "stamp")))
      .where(isLastWord)
      .select([stamp.as("stamp"), "item_id", "went_at", "pieces", "date_added"])
      .orderBy(stamp)
      .limit(limit)
      .execute();
    return rows.map(({ stamp, item_id, went_at, pieces, date_added }) => ({
      stamp,
      itemId: item_id,
      listed: went_at === 0,
      dateAdded: date_added,
      pieces: pieces?.split(","),
    }));
  });
}

/** How many indicators left the list after one of its stamps, or had more cut out of them. */
export async function countDepartures(scope: Scope, listId: number, after: Stamp): Promise<number> {
  const { total } = await membersOf(scope, listId)
    .where("went_at", ">", after)
    .where("went_why", "is not", null)
    .select(sql<number>`count(distinct item_id)`.as("total"))
    .executeTakeFirstOrThrow();
  return total;
}

/** Those of the items that the reader can see, or could when they were deleted. */
export async function knownMembers(scope: Scope, listId: number, itemIds: readonly number[]): Promise<Set<number>> {
  const rows = await membersOf(scope, listId)
    .where(unseal(scope).engine.among("item_id", itemIds))
    .where(isKnown(scope))
    .select("item_id")
    .execute();
  return new Set(rows.map(({ item_id }) => item_id));
}

/** The ids that deleted indicators with one of these keys had. */
async function deletedWithKeys(scope: Scope, keys: readonly string[]): Promise<number[]> {
  if (keys.length === 0) return [];
  const query = visibleTombstones(scope).where(unseal(scope).engine.among("key1", keys)).select("item_id");
  return (await query.execute()).map(({ item_id }) => item_id);
}
