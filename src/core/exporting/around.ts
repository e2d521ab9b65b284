// The groups and relationships around a block list's indicators, as the records of an export.
import type { ExportRecord, OwnGroup, OwnRelationship } from "../../formats/stix/bundle/records.ts";
import { uuidOf } from "../../formats/stix/indicator.ts";
import { groupBy, slicesOf } from "../../values/items.ts";
import type { Stamp } from "../../values/time.ts";
import { isThreatType } from "../../values/types/group-roles.ts";
import { itemsWithIds, type Visible, type VisibleItem } from "../access/read-gate.ts";
import { type Scope, scanning } from "../access/scope.ts";
import { servedMembers } from "../kept-lists/members.ts";
import { UPWARDS } from "../profiles/behind.ts";
import { type NamedGroup, type Neighbour, neighboursOfGroups, neighboursOfIndicators } from "../profiles/neighbours.ts";
import { walk } from "../profiles/reach.ts";
import { exportRecords } from "./export.ts";
import { isHolder, relationshipIdOf } from "./links.ts";
import { ownItems } from "./own.ts";
import { portraitsOf, stixIdsOf } from "./portraits.ts";
import { selectItems } from "./selection.ts";

export interface ListInStix {
  id: number;
  /** One of the list's stamps. */
  at: Stamp;
  /** The UUID from which the ids in its collection are made. */
  base: string;
}

/** `isOfList` marks those that name the list's indicators. They have ids of the list's own, and the list versions them. */
export interface ContextChunk {
  records: ExportRecord[];
  isOfList?: boolean;
}

const CHUNK = 500;

/** The links from the listed indicators to groups, a page of the list at a time. */
async function* linksOf(scope: Scope, { id, at }: ListInStix): AsyncGenerator<Neighbour[]> {
  for await (const members of servedMembers(scope, id, { at, onlyListed: true })) {
    // The list's rules let in only what its scope can see.
    yield neighboursOfIndicators(
      scope,
      members.map(({ item_id }) => ({ id: item_id }) as Visible),
    );
  }
}

/** The groups themselves, those who are behind them, and whatever they have a relationship to. */
async function groupsAround(scope: Scope, groups: readonly NamedGroup[]): Promise<number[]> {
  const threats = groups.filter(({ type }) => isThreatType(type));
  const related = (await neighboursOfGroups(scope, threats)).filter(({ relationship }) => relationship);
  const further = [...related, ...(await walk(scope, threats, UPWARDS))].map(({ group }) => group);
  return [...new Set([...groups, ...further].map(({ id }) => id))].sort((one, other) => one - other);
}

function relationshipOf(
  scope: Scope,
  { base }: ListInStix,
  link: Neighbour,
  groupRef: string,
  group: VisibleItem,
): OwnRelationship {
  const type = link.relationship ?? (isThreatType(group.type) ? "indicates" : "related-to");
  const ends = [`indicator--${uuidOf(base, link.near)}`, groupRef];
  const [sourceId = "", targetId = ""] = link.relationship && link.direction === "to" ? ends.reverse() : ends;
  const id = relationshipIdOf(scope, `${sourceId} ${type} ${targetId}`);
  const level = Math.max(link.level, group.level);
  return { kind: "relationship", id, type, sourceId, targetId, level, dateAdded: group.date_added, changedAt: 0 };
}

/** A report holds only what is in the collection. That differs from list to list, so it has an id of the list's own. */
async function reportsOf(
  scope: Scope,
  { base }: ListInStix,
  reports: VisibleItem[],
  membersOf: (id: number) => string[],
) {
  const portraits = [
    ...(
      await portraitsOf(
        scope,
        reports.map(({ id }) => id),
      )
    ).values(),
  ];
  const records = (await ownItems(scope, portraits, () => false)) as OwnGroup[];
  return records.map((record, index): OwnGroup => {
    const id = portraits[index]?.item.id ?? 0;
    return {
      ...record,
      id: record.id.replace(/--.*/, `--${uuidOf(base, id)}`),
      members: membersOf(id).sort(),
      changedAt: 0,
    };
  });
}

/** `reader` is what the list itself may see. The groups come before what names them. */
export async function* recordsAround(reader: Scope, list: ListInStix): AsyncGenerator<ContextChunk> {
  const scope = scanning(reader);
  const linked = new Map<number, NamedGroup>();
  for await (const links of linksOf(scope, list)) for (const { group } of links) linked.set(group.id, group);
  if (linked.size === 0) return;
  const groups: VisibleItem[] = [];
  for (const ids of slicesOf(await groupsAround(scope, [...linked.values()]), CHUNK))
    groups.push(...(await itemsWithIds(scope, ids)));
  const things = groups.filter((group) => !isHolder(group)).map(({ id }) => id);
  for await (const records of exportRecords(scope, selectItems(scope, new Set(things)))) yield { records };

  const [refs, byId] = [await stixIdsOf(scope, things), new Map(groups.map((group) => [group.id, group]))];
  const members = new Map(groups.filter(isHolder).map(({ id }) => [id, new Set<string>()]));
  for await (const links of linksOf(scope, list)) {
    const records = links.flatMap((link) => {
      const [ref, group] = [refs.get(link.group.id)?.[0], byId.get(link.group.id)];
      // A relationship with a label of its own must not show as a plain member of a report.
      if (link.level <= (group?.level ?? 0))
        members.get(link.group.id)?.add(`indicator--${uuidOf(list.base, link.near)}`);
      return ref && group ? relationshipOf(scope, list, link, ref, group) : [];
    });
    yield { records, isOfList: true };
  }
  for (const reports of slicesOf(
    groups.filter(({ id }) => members.get(id)?.size),
    CHUNK,
  )) {
    const held = groupBy(await neighboursOfGroups(scope, reports, { from: [""], to: [""] }), ({ near }) => near);
    const membersOf = (id: number) => [
      ...(members.get(id) ?? []),
      ...(held.get(id)?.flatMap(({ group }) => refs.get(group.id)?.[0] ?? []) ?? []),
    ];
    yield { records: await reportsOf(scope, list, reports, membersOf), isOfList: true };
  }
}
