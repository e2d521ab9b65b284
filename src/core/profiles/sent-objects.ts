// What the STIX objects of some groups say beyond the groups' own fields.
import { sql } from "kysely";
import type { JsonObject } from "../../formats/reading/json-values.ts";
import { groupBy } from "../../values/items.ts";
import { idsOf, type Visible } from "../access/read-gate.ts";
import { type Scope, scanning } from "../access/scope.ts";
import { unseal } from "../storage/database.ts";

/** The objects that gave the groups and that the reader is cleared for, oldest first. */
export async function sentObjectsOf(scope: Scope, groups: readonly Visible[]) {
  if (groups.length === 0) return [];
  const { engine, db, owner, clearance } = unseal(scanning(scope));
  const { rows } = await sql<{ item_id: number; json: string }>`select item_key.item_id, original.json
    from item_key cross join original_tie as tie cross join original
    where ${engine.among("item_key.item_id", idsOf(groups))} and tie.owner_id = ${owner.id} and tie.key = item_key.key
      and tie.type = item_key.type and tie.role = 'gives' and original.id = tie.original_id
      and original.level <= ${clearance} and original.revoked = 0 and original.json is not null
    order by original.id`.execute(db);
  return rows.map(({ item_id, json }) => ({ id: item_id, object: JSON.parse(json) as JsonObject }));
}

/** The ids of those that ATT&CK has retired. It keeps such an entry beside the one that took over its name. */
export async function retiredAmong(scope: Scope, groups: readonly Visible[]): Promise<Set<number>> {
  const sent = [...groupBy(await sentObjectsOf(scope, groups), ({ id }) => id)];
  return new Set(
    sent.flatMap(([id, all]) => (all.every(({ object }) => object.x_mitre_deprecated === true) ? id : [])),
  );
}
