// Finds groups by any of their names.
import { sql } from "kysely";
import { fold } from "../../values/text.ts";
import { type Condition, type VisibleItem, visibleItems } from "../access/read-gate.ts";
import type { Scope } from "../access/scope.ts";
import { unseal } from "../storage/database.ts";

/** The groups whose name, alias or external id is one of these, in any letter case. */
export function knownAs(scope: Scope, names: readonly string[]): Condition {
  const [{ engine, owner }, keys] = [unseal(scope), names.map(fold)];
  return sql`item.id in (select item_id from alias where owner_id = ${owner.id} and ${engine.among("key", keys)}
    union all select named.id from item as named
      where named.owner_id = ${owner.id} and named.kind = 'group' and named.name_key is not null
        and ${engine.among("named.name_key", keys)})`;
}

/** Oldest first. */
export const groupsKnownAs = (scope: Scope, names: readonly string[]): Promise<VisibleItem[]> =>
  visibleItems(scope).where(knownAs(scope, names)).selectAll().orderBy("item.id").execute();

/** The id of the item that a group is part of now, or else its own. The caller must take it through the read gate. */
export async function holderOf(scope: Scope, id: number): Promise<number> {
  const pieces = unseal(scope).db.selectFrom("group_piece").select("item_id");
  return (await pieces.where("piece_id", "=", id).executeTakeFirst())?.item_id ?? id;
}
