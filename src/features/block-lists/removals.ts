// Tells what a change elsewhere takes off the block lists: beforehand as a forecast, and afterwards as a report.
import { type Caller, type CallerScope, type Owner, type Scope, tryScope } from "../../core/access/index.ts";
import { countDepartures, countListedAmong, staysActiveWithout } from "../../core/kept-lists/index.ts";
import { holderOf } from "../../core/knowledge/index.ts";
import { hasAnyTag, tagIdsNamed } from "../../core/query/index.ts";
import type { Exclusions } from "../../values/indicators/exclusions.ts";
import { sameName } from "../../values/text.ts";
import { currentWarnings, type Warnings } from "../warning-lists/index.ts";
import { compare } from "./compare.ts";
import { allLists, type BlockList, isClearedFor } from "./definitions.ts";
import { type Rules, type StoredRule, warningsFor } from "./rules/rules.ts";
import type { ListRemoval } from "./schema.ts";
import { tryUpdate } from "./update.ts";

/** The lists of one owner, or else of all, whose contents the caller may know. */
async function listsOf(caller: Caller, owner?: Owner): Promise<{ scope: Scope; list: BlockList }[]> {
  const found = [];
  for (const one of owner ? [owner] : caller.directory.owners.values()) {
    const scope = tryScope(caller, one);
    if (!scope) continue;
    for (const list of await allLists(scope)) if (isClearedFor(scope, list)) found.push({ scope, list });
  }
  return found;
}

/**
 * Does the work, and says how many indicators each list lost meanwhile. A block that had more cut out of it counts too.
 * `owner` is the only owner that the work can affect, if there is one. Do not call it inside a write.
 */
export async function reportingRemovals<T>(
  caller: Caller,
  owner: Owner | undefined,
  work: () => Promise<T>,
): Promise<{ result: T; removedFromLists: ListRemoval[] }> {
  const watched = [];
  for (const { scope, list } of await listsOf(caller, owner)) {
    const before = await tryUpdate(scope, list);
    if (before?.state.size) watched.push({ scope, list, since: before.state.clock });
  }
  const result = await work();
  const removedFromLists: ListRemoval[] = [];
  for (const { scope, list, since } of watched) {
    const after = await tryUpdate(scope, list);
    const count = after ? await countDepartures(scope, list.id, since) : 0;
    if (!after || count === 0) continue;
    removedFromLists.push({ list: list.name, ownerName: scope.owner.name, count, remaining: after.state.size });
  }
  return { result, removedFromLists };
}

/** A change that has not been made. */
export interface Plan {
  /** All the exclusions, as they would be. */
  exclusions?: Exclusions;
  /** All the warning lists as they would be, given those that there are. */
  warnings?(present: Warnings): Warnings;
  deletedTag?: string;
  /** A feed that is removed, or an import that is undone. `name` is what filters call it. */
  withdrawnSource?: { id: number; name: string };
}

const NOTHING_PASSES = hasAnyTag([]);

/** What an indicator would also have to pass. */
async function furtherRules({ scope, list, filters }: Rules, { deletedTag, withdrawnSource }: Plan) {
  const demands = (filter: string, wanted: string) =>
    filters.some(({ name, operator, value }) => name === filter && operator === "=" && sameName(`${value}`, wanted));
  const rules: StoredRule[] = [];
  if (deletedTag !== undefined) {
    const lacksTag = { code: "filter", text: "It would lose the tag that the list selects by." } as const;
    const others = list.tags.filter((tag) => !sameName(tag, deletedTag));
    if (demands("tag", deletedTag)) rules.push({ ...lacksTag, passes: NOTHING_PASSES });
    if (others.length < list.tags.length)
      rules.push({ ...lacksTag, passes: hasAnyTag(await tagIdsNamed(scope, others)) });
  }
  if (withdrawnSource) {
    const passes = demands("source", withdrawnSource.name) ? NOTHING_PASSES : staysActiveWithout(withdrawnSource.id);
    rules.push({ code: "inactive", text: "No source that the list takes would claim it.", passes });
  }
  return rules;
}

/** What `reportingRemovals` would say of the change. Nothing is changed. */
export async function forecastRemovals(caller: Caller, owner: Owner | undefined, plan: Plan): Promise<ListRemoval[]> {
  const removals: ListRemoval[] = [];
  for (const { scope, list } of await listsOf(caller, owner)) {
    const current = await tryUpdate(scope, list);
    if (!current?.state.size) continue;
    const rules = { ...current.rules, exclusions: plan.exclusions ?? current.rules.exclusions };
    if (plan.warnings) rules.warnings = warningsFor(list, plan.warnings(await currentWarnings(scope)));
    const further = await furtherRules(rules, plan);
    if (further.length === 0 && !plan.exclusions && !plan.warnings) continue;
    const { counts, size } = await compare(rules, further);
    const count = counts.removed + counts.changed;
    if (count > 0) removals.push({ list: list.name, ownerName: scope.owner.name, count, remaining: size });
  }
  return removals;
}

/** What is to be done to each of some indicators. */
interface ChangeToEach {
  removesAll: boolean;
  /** That of a label which they would get. */
  level: number;
  addedTags?: string[];
  removedTags?: string[];
}

/** How many of these indicators the change would take off each of the owner's lists, or might because of their tags. */
export async function countListed(asker: CallerScope, ids: readonly number[], change: ChangeToEach) {
  const { removesAll, level, addedTags = [], removedTags = [] } = change;
  const counts: { list: string; count: number; isCertain: boolean }[] = [];
  for (const { scope, list } of await listsOf(asker, asker.owner)) {
    const isCertain = removesAll || level > list.level;
    const current = isCertain || addedTags.length + removedTags.length > 0 ? await tryUpdate(scope, list) : undefined;
    if (!current) continue;
    const filtered = (wanted: string) =>
      current.rules.filters.flatMap(({ name, operator, value }) =>
        name === "tag" && operator === wanted ? `${value}` : [],
      );
    const meet = (some: string[], others: string[]) => some.some((one) => others.some((other) => sameName(one, other)));
    if (!isCertain && !meet(addedTags, filtered("!")) && !meet(removedTags, [...list.tags, ...filtered("=")])) continue;
    const count = await countListedAmong(scope, list.id, ids);
    if (count > 0) counts.push({ list: list.name, count, isCertain });
  }
  return counts;
}

/** The same for groups. A list that selects by a group is empty once that group is deleted, or labelled above the list. */
export async function countListedThrough(asker: CallerScope, groupIds: readonly number[], change: ChangeToEach) {
  const [counts, changed] = [[] as { list: string; count: number; isCertain: boolean }[], new Set(groupIds)];
  for (const { scope, list } of await listsOf(asker, asker.owner)) {
    if (!/group|profile/i.test(list.filters) || !(change.removesAll || change.level > list.level)) continue;
    const current = await tryUpdate(scope, list);
    if (!current?.state.size) continue;
    const named = current.rules.filters.filter(({ name }) => name === "group" || name === "profile");
    const holders = await Promise.all(named.map(({ value }) => holderOf(scope, Number(value))));
    if (holders.some((id) => changed.has(id)))
      counts.push({ list: list.name, count: current.state.size, isCertain: true });
  }
  return counts;
}

/** The answer to a DELETE that may shrink lists. It has no `data` unless one did, as any other delete has none. */
export async function deletionReport(caller: Caller, owner: Owner | undefined, work: () => Promise<void>) {
  const { removedFromLists } = await reportingRemovals(caller, owner, work);
  const data = removedFromLists.length > 0 ? { removedFromLists } : undefined;
  return { apiCalls: 1, resultCount: 0, status: "Success" as const, data };
}
