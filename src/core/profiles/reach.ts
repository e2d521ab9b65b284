// What a profile gathers: a group's namesakes, what they use, what is attributed to them, and the indicators of all those.
import { sql } from "kysely";
import { fold } from "../../values/text.ts";
import { isThreatType } from "../../values/types/group-roles.ts";
import { groupTypeNamed, isRevokedGroup, otherNamesOf } from "../../values/types/group-types.ts";
import { type Condition, idsOf, type Visible, type VisibleItem, visible } from "../access/read-gate.ts";
import { type Scope, scanning } from "../access/scope.ts";
import { asAssociation, linkHolds } from "../items/links.ts";
import { groupsKnownAs } from "../knowledge/names.ts";
import { unseal } from "../storage/database.ts";
import { crowdedAmong, type NamedGroup, type Neighbour, neighboursOfGroups, type Wanted } from "./neighbours.ts";

/** The links by which an indicator belongs to a group. A host that a group `targets` is a victim, and does not. */
export const BELONGING = ["", ...["indicates", "uses", "consists-of"].map(asAssociation)];

/** From an actor to what is theirs. The other way would lead from a common tool to everybody who uses it. */
export const DOWNWARDS = { from: [asAssociation("uses")], to: [asAssociation("attributed-to")] };

/** No walk takes more steps, however long a chain is. */
export const MOST_STEPS = 6;

const externalIdOf = (group: VisibleItem) => fold(otherNamesOf(group).externalId ?? "");

/** Two external ids tell two groups of one name apart, as they do some of ATT&CK's techniques. */
function isNamesake(one: VisibleItem, other: VisibleItem): boolean {
  if (one.id === other.id) return true;
  if (isRevokedGroup(one) || isRevokedGroup(other)) return false;
  if (one.type !== other.type || !groupTypeNamed(one.type).joinsByName) return false;
  const [id, otherId] = [externalIdOf(one), externalIdOf(other)];
  return id && otherId ? id === otherId : fold(one.name) === fold(other.name);
}

export type Namesakes = [VisibleItem, ...VisibleItem[]];

/** The group and its namesakes. The least restricted comes first, since the most readers and lists can see it. */
async function namesakesOf(scope: Scope, group: VisibleItem): Promise<Namesakes> {
  const called = await groupsKnownAs(scope, [group.name, externalIdOf(group)].filter(Boolean));
  const namesakes: Namesakes = [group, ...called.filter((other) => other.id !== group.id && isNamesake(group, other))];
  return namesakes.sort((one, other) => one.level - other.level || one.id - other.id);
}

/** The links that lead on from the groups, nearest first. Each group is left only once, so a cycle ends. */
export async function walk(scope: Scope, start: readonly NamedGroup[], wanted: Wanted): Promise<Neighbour[]> {
  const met = new Set(idsOf(start));
  const links: Neighbour[][] = [];
  for (let next = start; next.length > 0 && links.length < MOST_STEPS; ) {
    const step = await neighboursOfGroups(scope, next, wanted);
    links.push(step);
    next = step.map(({ group }) => group).filter(({ id, type }) => isThreatType(type) && !met.has(id) && met.add(id));
  }
  return links.flat();
}

export interface Reach {
  subjects: Namesakes;
  links: Neighbour[];
  /** The groups whose indicators count, nearest first. Those of a technique or a victim are not the actor's. */
  holders: NamedGroup[];
}

export async function reachOf(scope: Scope, group: VisibleItem): Promise<Reach> {
  const subjects = await namesakesOf(scope, group);
  const links = await walk(scanning(scope), subjects, DOWNWARDS);
  const threats = links.map(({ group }) => group).filter(({ type }) => isThreatType(type));
  return { subjects, links, holders: [...new Map([...subjects, ...threats].map((one) => [one.id, one])).values()] };
}

const belongs = (scope: Scope) => sql`${linkHolds(scope)} and link.association in (${sql.join(BELONGING)})`;

function idsHeldBy(scope: Scope, holders: readonly Visible[]) {
  const [{ engine }, ids] = [unseal(scope), idsOf(holders)];
  return sql`select to_id from link where ${engine.among("from_id", ids)} and ${belongs(scope)}
    union all select from_id from link where ${engine.among("to_id", ids)} and ${belongs(scope)}`;
}

/** A condition on items that collects all that belong to the groups. */
export const heldBy = (scope: Scope, holders: readonly Visible[]): Condition =>
  sql`item.id in (${idsHeldBy(scope, holders)})`;

/** As `heldBy`, but of a group with very many links it collects only the newest `count` active indicators. */
export async function newestHeldBy(scope: Scope, holders: readonly Visible[], count: number): Promise<Condition> {
  const crowded = await crowdedAmong(scope, holders);
  const newest = (id: number, near: string, far: string) => sql`select id from (
    select distinct ${sql.ref(far)} as id from link where ${sql.ref(near)} = ${id} and ${belongs(scope)} and (
      select 1 from item as held where held.id = ${sql.ref(far)} and held.kind = 'indicator' and held.active = 1
        and ${visible(scope, "held")}) is not null
    order by 1 desc limit ${count}) as newest`;
  const others = holders.filter(({ id }) => !crowded.includes(id));
  const ofCrowded = crowded.flatMap((id) => [newest(id, "from_id", "to_id"), newest(id, "to_id", "from_id")]);
  return sql`item.id in (${sql.join([idsHeldBy(scope, others), ...ofCrowded], sql` union all `)})`;
}

/** As `heldBy`, but asked of each item in turn. Adding 0 makes the planner start from the item's own links. */
export function isHeldBy(scope: Scope, holders: readonly Visible[]): Condition {
  const ids = sql.raw(idsOf(holders).join());
  return sql`(select 1 from link where from_id = item.id and to_id + 0 in (${ids}) and ${belongs(scope)}
    union all select 1 from link where to_id = item.id and from_id + 0 in (${ids}) and ${belongs(scope)}
    limit 1) is not null`;
}
