// Conditions on items, from which features build their selections. Features cannot write SQL of their own.

import { type SqlBool, sql } from "kysely";
import type { ItemKind } from "../../values/items.ts";
import { fold } from "../../values/text.ts";
import type { Millis } from "../../values/time.ts";
import { type Condition, type Visible, visibleItems } from "../access/read-gate.ts";
import { type Scope, scanning } from "../access/scope.ts";
import { unseal } from "../storage/database.ts";

export const isActive: Condition = sql`item.active = 1`;

/** Only what is malicious is ever blocked. */
export const isMalicious: Condition = sql`item.verdict is null`;

export const isNotPrivate: Condition = sql`item.private_to = 0`;

export const hasLevelUpTo = (level: number): Condition => sql`item.level <= ${level}`;

export const hasIdBelow = (id: number): Condition => sql`item.id < ${id}`;

export const hasIdAmong = (scope: Scope, ids: readonly number[]): Condition =>
  unseal(scope).engine.among("item.id", ids);

export const not = (condition: Condition) => sql<SqlBool>`not (${condition})`;

export const allOf = (conditions: readonly Condition[]) => sql<SqlBool>`(${sql.join(conditions, sql`) and (`)})`;

export const anyOf = (conditions: readonly Condition[]) => sql<SqlBool>`((${sql.join(conditions, sql`) or (`)}))`;

export const isOfKind = (kind: ItemKind): Condition => sql`item.kind = ${kind}`;

export const addedSince = (time: Millis): Condition => sql`item.date_added >= ${time}`;

/**
 * The ids of the owner's tags that have these names. They may include hidden tags, so use them only for `hasAnyTag`.
 */
export async function tagIdsNamed(scope: Scope, names: readonly string[]): Promise<number[]> {
  if (names.length === 0) return [];
  const { db, engine, owner } = unseal(scope);
  const tags = await db
    .selectFrom("tag")
    .select("id")
    .where("owner_id", "=", owner.id)
    .where(engine.among("name_key", names.map(fold)))
    .orderBy("id")
    .execute();
  return tags.map(({ id }) => id);
}

export function hasAnyTag(tagIds: readonly number[]): Condition {
  const isWanted = tagIds.length > 0 ? sql`item_tag.tag_id in (${sql.join(tagIds)})` : sql`false`;
  // This avoids `exists`. PostgreSQL turns that into a merge join, which reads the tag's rows from the start for every
  // chunk.
  return sql`(select 1 from item_tag where item_id = item.id and ${isWanted} limit 1) is not null`;
}

/** Whether the item meets each of the conditions. */
export async function meetsEach(scope: Scope, item: Visible, conditions: readonly Condition[]): Promise<boolean[]> {
  const results = conditions.map((one, index) => sql<number>`case when ${one} then 1 else 0 end`.as(`met${index}`));
  const row = await visibleItems(scanning(scope)).where("item.id", "=", item.id).select(results).executeTakeFirst();
  return conditions.map((_, index) => Boolean(row?.[`met${index}`]));
}
