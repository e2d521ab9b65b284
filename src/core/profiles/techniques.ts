// The tactics that a technique serves: the kill chain phases of its STIX objects, and the Tactics that it is linked to.
import { listOf, objectOf, textOf } from "../../formats/reading/json-values.ts";
import { groupBy } from "../../values/items.ts";
import { otherNamesOf } from "../../values/types/group-types.ts";
import { tacticName } from "../../values/types/tactics.ts";
import { itemsWithIds, type Visible } from "../access/read-gate.ts";
import type { Scope } from "../access/scope.ts";
import { neighboursOfGroups } from "./neighbours.ts";
import { sentObjectsOf } from "./sent-objects.ts";

export interface Technique {
  id: number;
  name: string;
  externalId?: string;
  tactics: string[];
}

const phasesOf = async (scope: Scope, techniques: readonly Visible[]) =>
  (await sentObjectsOf(scope, techniques)).flatMap(({ id, object }) =>
    listOf(object.kill_chain_phases).map((phase) => ({ id, name: textOf(objectOf(phase).phase_name).slice(0, 100) })),
  );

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
