// Who and what is behind an indicator. It is a profile's walk, taken the other way.
import { groupBy } from "../../values/items.ts";
import { ACTOR_TYPES, isAccountType, isActorType, isThreatType, THREAT_TYPES } from "../../values/types/group-roles.ts";
import { type Visible, visibleCounters } from "../access/read-gate.ts";
import { type Scope, scanning } from "../access/scope.ts";
import { type NamedGroup, type Neighbour, neighboursOfGroups, neighboursOfIndicators } from "./neighbours.ts";
import { BELONGING, DOWNWARDS, MOST_STEPS, walk } from "./reach.ts";

export interface Behind {
  /** Actors, malware, tools and infrastructure, nearest first. `through` is the indicator's own group that led there. */
  actors: { group: NamedGroup; through?: NamedGroup }[];
  /** Newest first. */
  reports: Neighbour[];
}

/** The links of so few are read at once, without waiting for a turn among the long reads. */
const FEW_INDICATORS = 20;

export const UPWARDS = { from: DOWNWARDS.to, to: DOWNWARDS.from, types: THREAT_TYPES };

/** An owner that holds only feeds' values has none, and its lookups need no further query. */
const hasGroups = async (scope: Scope) =>
  (await visibleCounters(scope).where("kind", "=", "group").where("total", ">", 0).select("type").limit(1).execute())
    .length > 0;

/**
 * Gives a function that tells what is behind some indicators, with at most `most` of each kind. It remembers what it
 * has read of groups, since thousands of indicators usually share a few.
 */
export function tracer(reader: Scope, most: number) {
  // A group may have any number of links, so no index bounds the reads that start from groups.
  const scope = scanning(reader);
  let mayHaveAny: Promise<boolean> | undefined;
  /** By a group's id: those who use it or whom it is attributed to, or the actors that it reports on. */
  const above = new Map<number, NamedGroup[]>();
  const known = new Map<string, Behind>();

  async function readAbove(groups: readonly NamedGroup[]): Promise<void> {
    const unread = [...new Map(groups.filter(({ id }) => !above.has(id)).map((one) => [one.id, one])).values()];
    const threats = unread.filter(({ type }) => isThreatType(type));
    const reports = unread.filter(({ type }) => isAccountType(type));
    const links = [
      ...(await walk(scope, threats, UPWARDS)),
      ...(await neighboursOfGroups(scope, reports, { types: ACTOR_TYPES })),
    ];
    for (const { id } of unread) above.set(id, []);
    for (const [id, own] of groupBy(links, ({ near }) => near))
      above.set(
        id,
        own.map(({ group }) => group),
      );
  }

  function climb(actors: Map<number, Behind["actors"][number]>, through: NamedGroup, steps: number): void {
    for (let next = [through]; steps-- > 0 && actors.size < most; ) {
      next = next.flatMap(({ id }) => above.get(id) ?? []);
      next = next.filter((group) => !actors.has(group.id) && actors.set(group.id, { group, through }));
    }
  }

  function behind(links: readonly Neighbour[]): Behind {
    const threats = links.map(({ group }) => group).filter(({ type }) => isThreatType(type));
    const accounts = new Map(links.filter(({ group }) => isAccountType(group.type)).map((one) => [one.group.id, one]));
    const reports = [...accounts.values()].sort((one, other) => other.date - one.date || other.group.id - one.group.id);
    const actors = new Map<number, Behind["actors"][number]>(threats.map((group) => [group.id, { group }]));
    for (const group of threats) climb(actors, group, MOST_STEPS);
    // A report may name many actors, so they are offered only if nothing else tells.
    const hasActor = [...actors.values()].some(({ group }) => isActorType(group.type));
    if (!hasActor) for (const { group } of reports) climb(actors, group, 1);
    return { actors: [...actors.values()].slice(0, most), reports: reports.slice(0, most) };
  }

  return async (indicators: readonly Visible[]): Promise<Map<number, Behind>> => {
    if (indicators.length === 0) return new Map();
    mayHaveAny ??= hasGroups(reader);
    if (!(await mayHaveAny)) return new Map();
    const links = await neighboursOfIndicators(indicators.length > FEW_INDICATORS ? scope : reader, indicators, {
      from: BELONGING,
      to: BELONGING,
    });
    await readAbove(links.map(({ group }) => group));
    const found = new Map<number, Behind>();
    for (const [id, own] of groupBy(links, ({ near }) => near)) {
      const key = own.map(({ group }) => group.id).join();
      const one = known.get(key) ?? behind(own);
      known.set(key, one);
      found.set(id, one);
    }
    return found;
  };
}
