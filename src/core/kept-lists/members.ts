// Reads a list's members. They are as secret as the list, so the caller must have checked the reader's clearance for it.
import { type SqlBool, sql } from "kysely";
import type { ListMemberRow } from "../../db/tables.ts";
import type { Stamp } from "../../values/time.ts";
import { type Scope, scanning } from "../access/scope.ts";
import { unseal } from "../storage/database.ts";

export const membersOf = (scope: Scope, listId: number) =>
  unseal(scanning(scope)).db.selectFrom("list_member").where("list_member.list_id", "=", listId);

/** The sum keeps both engines on the index by item. By the primary key they would read all the current members. */
export const isCurrentRowOf = (scope: Scope, listId: number, itemIds: readonly number[]) =>
  sql<SqlBool>`list_id = ${listId} and ${unseal(scope).engine.among("item_id", itemIds)} and went_at + 0 = 0`;

/** The current rows of those items that are members, by the item's id. */
export async function currentMembers(scope: Scope, listId: number, itemIds: readonly number[]) {
  const query = unseal(scanning(scope))
    .db.selectFrom("list_member")
    .where(isCurrentRowOf(scope, listId, itemIds));
  const rows = itemIds.length > 0 ? await query.selectAll().execute() : [];
  return new Map(rows.map((row) => [row.item_id, row]));
}

/** How many of these items the list serves now. */
export async function countListedAmong(scope: Scope, listId: number, itemIds: readonly number[]): Promise<number> {
  let count = 0;
  for (let at = 0; at < itemIds.length; at += 20_000) {
    const { total } = await unseal(scanning(scope))
      .db.selectFrom("list_member")
      .where(isCurrentRowOf(scope, listId, itemIds.slice(at, at + 20_000)))
      .where("standing", "=", "listed")
      .select(sql<number>`count(*)`.as("total"))
      .executeTakeFirstOrThrow();
    count += total;
  }
  return count;
}

/** A member's place in the order of its list: the highest rank first, and among equals the newest indicator. */
export type Place = Pick<ListMemberRow, "rank" | "item_id">;

export const bestFirst = (one: Place, other: Place) => other.rank - one.rank || other.item_id - one.item_id;

function inOrder(scope: Scope, listId: number, after: Place | undefined, limit: number) {
  const query = membersOf(scope, listId).orderBy("rank", "desc").orderBy("item_id", "desc").limit(limit);
  return after ? query.where(sql<SqlBool>`(rank, item_id) < (${after.rank}, ${after.item_id})`) : query;
}

/** The next current rows in the list's order, with all their columns. */
export const wholeMembers = (scope: Scope, listId: number, after: Place | undefined, limit: number) =>
  inOrder(scope, listId, after, limit).where("went_at", "=", 0).selectAll().execute();

const SERVED_COLUMNS = [
  ...["rank", "item_id", "type", "name", "fields", "pieces"],
  ...["rating", "confidence", "date_added", "last_modified"],
] as const;
export type ServedMember = Pick<ListMemberRow, (typeof SERVED_COLUMNS)[number]>;

interface Reading {
  /** One of the list's stamps. */
  at: Stamp;
  /** Leaves out the members that the list's own format or its `max` keeps off it. Held ones are always left out. */
  onlyListed: boolean;
  after?: Place;
  /** The last place that is wanted. */
  until?: Place;
  pageSize?: number;
}

/** The members as they were at a stamp, best first. Nothing stays open between pages, and later changes do not show. */
export async function* servedMembers(
  scope: Scope,
  listId: number,
  { at, onlyListed, after, until, pageSize = 5000 }: Reading,
): AsyncGenerator<ServedMember[]> {
  for (;;) {
    const page = inOrder(scope, listId, after, pageSize)
      .where("came_at", "<=", at)
      .where("standing", onlyListed ? "=" : "<>", onlyListed ? "listed" : "held")
      .$if(until !== undefined, (query) =>
        query.where(sql<SqlBool>`(rank, item_id) >= (${until?.rank}, ${until?.item_id})`),
      )
      .select(SERVED_COLUMNS);
    // In this order, a row that ends between the two queries is found twice, and never missed.
    let rows: ServedMember[] = await page.where("went_at", "=", 0).execute();
    const ended = await page.where("went_at", ">", at).execute();
    if (ended.length > 0) {
      const byItem = new Map([...rows, ...ended].map((row) => [row.item_id, row]));
      rows = [...byItem.values()].sort(bestFirst).slice(0, pageSize);
    }
    if (rows.length > 0) yield rows;
    if (rows.length < pageSize) return;
    after = rows.at(-1);
  }
}

/** Where the listed members have changed since a stamp. Undefined if there are too many such places to tell. */
export async function changedPlaces(scope: Scope, listId: number, since: Stamp, most: number) {
  const rows = membersOf(scope, listId).select(["rank", "item_id"]).limit(most);
  // In this order, a row that ends between the two queries is not missed. Each is ordered so that it walks an index.
  const stamped = await rows.where("stamp", ">", since).orderBy("stamp").execute();
  const ended = await rows.where("went_at", ">", since).orderBy("went_at").execute();
  return stamped.length < most && ended.length < most ? [...stamped, ...ended] : undefined;
}
