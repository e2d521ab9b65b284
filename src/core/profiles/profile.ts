// All that an owner knows of one actor, piece of malware or other group.
import { groupBy, type Page } from "../../values/items.ts";
import { fold } from "../../values/text.ts";
import { ACCOUNT_TYPES, isAccountType, isActorType, isThreatType, TECHNIQUE } from "../../values/types/group-roles.ts";
import { groupTypeNamed, isRevokedGroup, otherNamesOf } from "../../values/types/group-types.ts";
import { idsOf, type VisibleItem } from "../access/read-gate.ts";
import { inSnapshot, type Scope } from "../access/scope.ts";
import { groupsKnownAs } from "../knowledge/names.ts";
import { attributesOf } from "../metadata/attributes.ts";
import { countItems, selectedItems } from "../query/listing.ts";
import { type NamedGroup, type Neighbour, neighboursOfGroups, neighboursOfIndicators } from "./neighbours.ts";
import { BELONGING, heldBy, type Namesakes, newestHeldBy, type Reach, reachOf } from "./reach.ts";
import { retiredAmong } from "./sent-objects.ts";
import { type Technique, techniquesWithIds } from "./techniques.ts";

/** `through` is the group that it hangs on, unless that is the profile's own. */
export type Related = Neighbour & { through?: NamedGroup };

export interface Profile {
  subjects: Namesakes;
  description?: string;
  related: Related[];
  techniques: Technique[];
  /** Newest first. */
  reports: Related[];
  indicatorCount: number;
  indicators: { item: VisibleItem; through: NamedGroup }[];
}

/** The groups that a name may mean, with the likeliest first: an actor before a report, and a name before an alias. */
export async function groupsCalled(scope: Scope, name: string): Promise<VisibleItem[]> {
  const isOwnName = (group: VisibleItem) =>
    [group.name, otherNamesOf(group).externalId ?? ""].some((own) => fold(own) === fold(name));
  const isThing = ({ type }: VisibleItem) => isThreatType(type) || groupTypeNamed(type).joinsByName;
  const groups = await groupsKnownAs(scope, [name]);
  const retired = await retiredAmong(scope, groups.length > 1 ? groups : []);
  const rankOf = (group: VisibleItem) =>
    (isThing(group) ? 0 : 8) +
    (retired.has(group.id) || isRevokedGroup(group) ? 4 : 0) +
    (isOwnName(group) ? 0 : 2) +
    (isThreatType(group.type) ? 0 : 1);
  return groups.sort((one, other) => rankOf(one) - rankOf(other));
}

const firstOfEach = <T>(rows: readonly T[], keyOf: (row: T) => unknown) =>
  [...groupBy(rows, keyOf).values()].flatMap(([first]) => first ?? []);

/** The links of the subjects, then those that the walk followed, and the reports on the actors that it reached. */
async function linksOf(scope: Scope, { subjects, links, holders }: Reach): Promise<Related[]> {
  const own = new Set(idsOf(subjects));
  const others = new Map(holders.filter(({ id }) => !own.has(id)).map((one) => [one.id, one]));
  const direct = await neighboursOfGroups(scope, subjects);
  const met = new Set([...own, ...direct.map(({ group }) => group.id)]);
  const actors = [...others.values()].filter(({ type }) => isActorType(type));
  const reports = await neighboursOfGroups(scope, actors, { types: ACCOUNT_TYPES });
  const further = [...links, ...reports].filter(({ group }) => !met.has(group.id));
  return [
    ...firstOfEach(
      direct.filter(({ group }) => !own.has(group.id)),
      ({ group, relationship, direction }) => `${group.id} ${relationship && `${relationship} ${direction}`}`,
    ),
    ...firstOfEach(further, ({ group }) => group.id).map((link) => ({ ...link, through: others.get(link.near) })),
  ];
}

/** The newest active indicators, each with the nearest group that holds it. */
async function indicatorsOf(scope: Scope, { holders }: Reach, { start, limit }: Page) {
  const selection = { kind: "indicator", active: true, conditions: [heldBy(scope, holders)] } as const;
  const newest = { ...selection, conditions: [await newestHeldBy(scope, holders, start + limit)] };
  const page = selectedItems(scope, newest).selectAll().orderBy("item.id", "desc").limit(limit).offset(start);
  const items = limit > 0 ? await page.execute() : [];
  const places = new Map(holders.map(({ id }, place) => [id, place]));
  const links = groupBy(
    await neighboursOfIndicators(scope, items, { from: BELONGING, to: BELONGING, withRevoked: true }),
    ({ near }) => near,
  );
  const indicators = items.flatMap((item) => {
    const held = links.get(item.id)?.flatMap(({ group }) => places.get(group.id) ?? []) ?? [];
    const through = holders[Math.min(...held)];
    return through ? { item, through } : [];
  });
  const isWhole = start === 0 && items.length < limit;
  return { indicators, indicatorCount: isWhole ? items.length : await countItems(scope, selection) };
}

async function descriptionOf(scope: Scope, subjects: readonly VisibleItem[]): Promise<string | undefined> {
  const attributes = await attributesOf(scope, subjects);
  const all = subjects.flatMap(({ id }) => attributes.get(id) ?? []).filter(({ type }) => type === "Description");
  return (all.find(({ displayed }) => displayed) ?? all[0])?.value;
}

/** `page` is that of the indicators. */
export const profileOf = (reader: Scope, group: VisibleItem, page: Page): Promise<Profile> =>
  inSnapshot(reader, async (scope) => {
    const reach = await reachOf(scope, group);
    const links = await linksOf(scope, reach);
    const related = links.filter(({ group }) => !isAccountType(group.type));
    const reports = firstOfEach(links, ({ group }) => group.id).filter(({ group }) => isAccountType(group.type));
    const techniques = related.filter(({ group }) => group.type === TECHNIQUE).map(({ group }) => group.id);
    return {
      subjects: reach.subjects,
      description: await descriptionOf(scope, reach.subjects),
      related,
      techniques: await techniquesWithIds(scope, techniques),
      reports: reports.sort((one, other) => other.date - one.date || other.group.id - one.group.id),
      ...(await indicatorsOf(scope, reach, page)),
    };
  });
