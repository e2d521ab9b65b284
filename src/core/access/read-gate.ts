// The one place that decides what a scope may see. Every read of an owner's data starts here.

import { type Expression, type SqlBool, sql } from "kysely";
import type { Guarded, ItemRow } from "../../db/tables.ts";
import { HIGHEST_LEVEL } from "../../values/access.ts";
import { notFound } from "../../values/errors.ts";
import { describeRef, type ItemRef } from "../../values/items.ts";
import { quote } from "../../values/text.ts";
import type { Stamp } from "../../values/time.ts";
import { unseal } from "../storage/database.ts";
import type { Scope } from "./scope.ts";

export type Condition = Expression<SqlBool>;

/** Marks, for the compiler alone, a row that came through this gate. */
export interface ThroughGate {
  readonly cameThroughTheReadGate: never;
}
/** An item that the reader may see. Whatever reads the metadata of items takes these, and never bare ids. */
export type Visible<Row extends { id: number } = { id: number }> = Row & ThroughGate;
export type VisibleItem = Visible<ItemRow>;

export const idsOf = (items: readonly Visible[]) => items.map(({ id }) => id);

/** Marks an item that this write has just made as visible, since its writer may see it. */
export const asWritten = (item: ItemRow) => item as VisibleItem;

/** Checks the owner, the clearance and the private flag, in any table or alias that has the `Guarded` columns. */
export function visible({ owner, clearance, privateTo }: Scope, table: string): Condition {
  const column = (name: keyof Guarded) => sql.id(table, name);
  const cleared = sql<SqlBool>`${column("owner_id")} = ${owner.id} and ${column("level")} <= ${clearance}`;
  if (privateTo === "all") return cleared;
  return sql`${cleared} and ${column("private_to")} in (0, ${privateTo === "none" ? 0 : privateTo})`;
}

/** Two scopes with the same view see the same items, so the view is part of the key of every cached read. */
export const viewOf = ({ owner, clearance, privateTo }: Scope) => `${owner.id} ${clearance} ${privateTo}`;

/** The same rule as `visible`, for a row that has been read already. */
export function canSee(
  { owner, clearance, privateTo }: Pick<Scope, "owner" | "clearance" | "privateTo">,
  row: Guarded,
): boolean {
  const isShared = row.private_to === 0 || privateTo === "all" || row.private_to === privateTo;
  return row.owner_id === owner.id && row.level <= clearance && isShared;
}

export const visibleItems = (scope: Scope) =>
  unseal(scope).db.selectFrom("item").where(visible(scope, "item")).$castTo<ThroughGate>();
export const visibleTombstones = (scope: Scope) =>
  unseal(scope).db.selectFrom("tombstone").where(visible(scope, "tombstone"));
export const visibleCounters = (scope: Scope) =>
  unseal(scope).db.selectFrom("counter").where(visible(scope, "counter"));

/**
 * Whether the id in this column is that of a visible item. It avoids `exists`, which PostgreSQL would turn into a join
 * that reads every item to find a rare match.
 */
export const isVisibleItem = (scope: Scope, idColumn: string): Condition =>
  sql`((select 1 from item where item.id = ${sql.ref(idColumn)} and ${visible(scope, "item")}) is not null)`;

/** This checks only the attribute's own level. The caller must narrow it to items that came through the gate. */
export const visibleAttributes = (scope: Scope) =>
  unseal(scope).db.selectFrom("attribute").where("attribute.level", "<=", scope.clearance);

/** A tag's name can reveal what it is on, so a tag that only hidden items carry is hidden too. */
export function visibleTags(scope: Scope) {
  const uses = sql`select 1 from item_tag where item_tag.tag_id = tag.id`;
  const onVisibleItem = sql`exists (${uses} and ${isVisibleItem(scope, "item_tag.item_id")})`;
  const isUnused = scope.clearance === HIGHEST_LEVEL ? sql`not exists (${uses})` : sql`false`;
  return unseal(scope)
    .db.selectFrom("tag")
    .where("tag.owner_id", "=", scope.owner.id)
    .where(sql<SqlBool>`(tag.declared = 1 or ${isUnused} or ${onVisibleItem})`);
}

export function matching(scope: Scope, ref: ItemRef): Condition {
  if ("value" in ref && ref.fallback) {
    const { fallback, ...exact } = ref;
    const idOf = (one: ItemRef) => visibleItems(scope).where(matching(scope, one)).select("item.id");
    return sql`item.id = coalesce(${idOf(exact)}, ${idOf({ ...exact, value: fallback })})`;
  }
  if ("value" in ref) {
    const { keys } = ref.value;
    const holders = sql`select item_id from item_key
      where owner_id = ${scope.owner.id} and ${unseal(scope).engine.among("key", keys)} and type = ${ref.indicatorType.name}`;
    // One key has one holder, and SQLite would build a temporary table for "in".
    return keys.length === 1 ? sql`item.id = (${holders})` : sql`item.id in (${holders})`;
  }
  const wanted = Object.entries({ id: ref.id, kind: ref.kind, type: ref.type, parent_id: ref.parentId });
  const terms = wanted.flatMap(([column, value]) =>
    value === undefined ? [] : sql`${sql.id("item", column)} = ${value}`,
  );
  return sql`${sql.join(terms, sql` and `)}`;
}

export const tryItem = (scope: Scope, ref: ItemRef): Promise<VisibleItem | undefined> =>
  visibleItems(scope).where(matching(scope, ref)).selectAll().orderBy("item.id").executeTakeFirst();

/** A hidden item gets the same answer as an absent one, or the refusal would reveal that it exists. */
export const missing = (scope: Scope, ref: ItemRef) =>
  notFound(`no ${describeRef(ref)} in ${quote(scope.owner.name)}.`);

export async function findItem(scope: Scope, ref: ItemRef): Promise<VisibleItem> {
  const item = await tryItem(scope, ref);
  if (!item) throw missing(scope, ref);
  return item;
}

export async function itemsWithIds(scope: Scope, ids: readonly number[]): Promise<VisibleItem[]> {
  if (ids.length === 0) return [];
  return visibleItems(scope).where(unseal(scope).engine.among("item.id", ids)).selectAll().orderBy("item.id").execute();
}

/** The stamp of the owner's last write. Every change up to it is committed, and any later change makes it rise. */
export async function lastWrite(scope: Scope): Promise<Stamp> {
  const { db, owner } = unseal(scope);
  const row = await db.selectFrom("owner").select("last_write").where("id", "=", owner.id).executeTakeFirst();
  return row?.last_write ?? 0;
}

/**
 * Call it before a read that selects by date. A write is dated when it begins, so a client that polls by its own clock
 * would otherwise pass over all that a job's long commit is about to show.
 */
export async function awaitLongCommit(scope: Scope): Promise<void> {
  if (!("ledger" in scope)) await unseal(scope).engine.awaitProlonged();
}
