// What has happened to an owner's indicators since a list last looked.
import { type SqlBool, sql } from "kysely";
import type { ItemRow } from "../../db/tables.ts";
import { HIGHEST_LEVEL } from "../../values/access.ts";
import type { Stamp } from "../../values/time.ts";
import { type Condition, visibleItems, visibleTombstones } from "../access/read-gate.ts";
import { raiseRights, type Scope, scanning } from "../access/scope.ts";
import { deletionsKeptAfter } from "../query/forgotten.ts";
import { unseal } from "../storage/database.ts";
import { membersOf } from "./members.ts";

const seeingAll = (scope: Scope) =>
  raiseRights(
    scanning(scope),
    { clearance: HIGHEST_LEVEL, privateTo: "all" },
    "A list must notice that a member has become hidden. Its rules then keep the item off the list.",
  );

/** In a snapshot, this tells whether the scope's directory is the one that belongs to it. */
export async function directoryRevision(scope: Scope): Promise<number> {
  return (await unseal(scope).db.selectFrom("installation").select("revision").executeTakeFirstOrThrow()).revision;
}

const COLUMNS = [
  ...["id", "changed_at", "type", "name", "fields"],
  ...["rating", "confidence", "date_added", "last_modified"],
] as const;

/** `failed` is the index of the first condition that it does not meet. */
export type ChangedIndicator = Pick<ItemRow, (typeof COLUMNS)[number]> & { failed: number | null };

interface Wanted {
  after: Stamp;
  limit: number;
  types: readonly string[];
  /** A list whose members are wanted too, whatever their types. */
  orMembersOf?: number;
  conditions: readonly Condition[];
}

/** The indicators that changed after a stamp, in the order of their changes. Call it in a snapshot. */
export async function changedIndicators(scope: Scope, wanted: Wanted): Promise<ChangedIndicator[]> {
  const { after, limit, types, orMembersOf, conditions } = wanted;
  const { engine, db } = unseal(scope);
  await engine.preferIndexOrder(db);
  // The concatenations keep the planner off the indexes by kind and type, which would have to sort.
  const hasType = types.length > 0 ? sql`item.type || '' in (${sql.join(types)})` : sql`false`;
  const isMember =
    orMembersOf === undefined
      ? sql`false`
      : sql`(select 1 from list_member where list_id = ${orMembersOf} and item_id = item.id limit 1) is not null`;
  const failures = conditions.map((one, index) => sql`when (${one}) is not true then ${sql.lit(index)}`);
  return visibleItems(seeingAll(scope))
    .where("item.changed_at", ">", after)
    .where(sql<SqlBool>`item.kind || '' = 'indicator' and (${hasType} or ${isMember})`)
    .select(COLUMNS)
    .select(sql<number | null>`case ${sql.join(failures, sql` `)} end`.as("failed"))
    .orderBy("item.changed_at")
    .limit(limit)
    .execute();
}

/**
 * The ids of indicators that were deleted after a stamp, which include all the list's deleted members. If `until` is
 * set, there are more to read after that stamp. Call it in a snapshot.
 */
export async function deletedMembers(scope: Scope, listId: number, after: Stamp, limit: number) {
  if (after < (await deletionsKeptAfter(scope))) {
    // Some of the tombstones have been pruned, so every member's item is looked for.
    const orphans = await membersOf(scope, listId)
      .where("went_at", "=", 0)
      .where(sql<SqlBool>`not exists (select 1 from item where item.id = list_member.item_id)`)
      .select("item_id")
      .limit(limit)
      .execute();
    return { ids: orphans.map(({ item_id }) => item_id), until: orphans.length === limit ? after : undefined };
  }
  const tombstones = await visibleTombstones(seeingAll(scope))
    .where("changed_at", ">", after)
    .where("reason", "<>", "hidden")
    // A File that was joined to another may have been parted from it again, with its old id.
    .where(sql<SqlBool>`(select 1 from item where item.id = tombstone.item_id) is null`)
    .select(["item_id", "changed_at"])
    .orderBy("changed_at")
    .limit(limit)
    .execute();
  return { ids: tombstones.map(({ item_id }) => item_id), until: tombstones[limit - 1]?.changed_at };
}

/** The indicator would still be active if this source's claims ended. */
export function staysActiveWithout(sourceId: number): Condition {
  const claimed = (by: "=" | "<>") =>
    sql`(select 1 from claim where claim.item_id = item.id and live = 1 and source_id ${sql.raw(by)} ${sourceId} limit 1)`;
  return sql`item.active_locked = 1 or ${claimed("=")} is null or ${claimed("<>")} is not null`;
}
