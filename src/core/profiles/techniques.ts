// The tactics that a technique serves: the kill chain phases of its STIX objects, and the Tactics that it is linked to.
import { sql } from "kysely";
import { groupBy } from "../../values/items.ts";
import { otherNamesOf } from "../../values/types/group-types.ts";
import { tacticName } from "../../values/types/tactics.ts";
import { idsOf, itemsWithIds, type Visible } from "../access/read-gate.ts";
import type { Scope } from "../access/scope.ts";
import { unseal } from "../storage/database.ts";
import { neighboursOfGroups } from "./neighbours.ts";

export interface Technique {
  id: number;
  name: string;
  externalId?: string;
  tactics: string[];
}

function phasesIn(json: string): string[] {
  const { kill_chain_phases: phases } = JSON.parse(json);
  if (!Array.isArray(phases)) return [];
  return phases.flatMap((phase) => (typeof phase?.phase_name === "string" ? phase.phase_name.slice(0, 100) : []));
}

async function phasesOf(scope: Scope, techniques: readonly Visible[]) {
  const { engine, db, owner, clearance } = unseal(scope);
  const { rows } = await sql<{ item_id: number; json: string }>`select item_key.item_id, original.json
    from item_key cross join original_tie as tie cross join original
    where ${engine.among("item_key.item_id", idsOf(techniques))} and tie.owner_id = ${owner.id} and tie.key = item_key.key
      and tie.type = item_key.type and tie.role = 'gives' and original.id = tie.original_id
      and original.level <= ${clearance} and original.revoked = 0 and original.json is not null
    order by original.id`.execute(db);
  return rows.flatMap(({ item_id, json }) => phasesIn(json).map((name) => ({ id: item_id, name })));
}

export async function techniquesWithIds(scope: Scope, ids: readonly number[]): Promise<Technique[]> {
  const techniques = await itemsWithIds(scope, ids);
  if (techniques.length === 0) return [];
  const linked = (await neighboursOfGroups(scope, techniques, { types: ["Tactic"] })).map(({ near, group }) => ({
    id: near,
    name: group.name,
  }));
  const tactics = groupBy([...(await phasesOf(scope, techniques)), ...linked], ({ id }) => id);
  return techniques.map((technique) => ({
    id: technique.id,
    name: technique.name,
    externalId: otherNamesOf(technique).externalId,
    tactics: [...new Set(tactics.get(technique.id)?.map(({ name }) => tacticName(name)))].filter(Boolean),
  }));
}
