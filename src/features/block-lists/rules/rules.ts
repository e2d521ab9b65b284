// The one set of rules that decides what is on a block list. An update keeps what passes them all, and an explanation
// names those that a value fails.

import { type Condition, outbound, raiseRights, type Scope } from "../../../core/access/index.ts";
import { storedValue } from "../../../core/items/index.ts";
import type { ChangedIndicator } from "../../../core/kept-lists/index.ts";
import {
  allOf,
  geoFilters,
  geographyOf,
  hasAnyTag,
  hasLevelUpTo,
  indicatorFilters,
  isActive,
  isMalicious,
  isNotPrivate,
  not,
  readFilters,
  tagIdsNamed,
  type ValueTest,
} from "../../../core/query/index.ts";
import type { ItemRow } from "../../../db/tables.ts";
import type { ListEntry } from "../../../formats/block-lists/format.ts";
import { RESTRICTED_DISTRIBUTION_TAGS } from "../../../formats/misp/records.ts";
import { clearanceAt } from "../../../values/access.ts";
import type { IndicatorType } from "../../../values/indicators/indicator-types.ts";
import { quote, sameName } from "../../../values/text.ts";
import { currentWarnings, Warnings } from "../../warning-lists/index.ts";
import { type BlockList, isClearedFor } from "../definitions.ts";
import type { Reason } from "./reasons.ts";
import { formatObjection, type Safeguards, screen } from "./safeguards.ts";

export interface Rules extends Safeguards {
  list: BlockList;
  /** What the list itself may see, whoever is asking. */
  scope: Scope;
  types: IndicatorType[];
  /** The filters that the database applies. */
  filters: ReturnType<typeof readFilters>;
  /** The filters that need only the value, such as those that ask where an address is. */
  valueTests: ValueTest[];
  /** Stands for the geography databases, if a filter uses them. */
  geography?: string[];
  approved: ReadonlySet<string>;
  /** Names the list's settings in a reason's text, unless the asker may not know them. */
  named(texts: string[]): string;
}

export const warningsFor = ({ ignoreWarnings }: BlockList, { lists }: Warnings) =>
  new Warnings(lists.filter(({ name }) => !ignoreWarnings.some((ignored) => sameName(ignored, name))));

/** `asker` decides only how much the rules' texts tell. Do not call it inside a snapshot. */
export async function rulesOf(asker: Scope, list: BlockList): Promise<Rules> {
  const reason = "A list holds what its own clearance allows. The asker is told only of items that they can see.";
  const scope = outbound(raiseRights(asker, { clearance: list.level }, reason));
  const { directory } = scope;
  const types = list.types.flatMap((name) => directory.types.find(name) ?? []);
  const filters = readFilters(scope, indicatorFilters(types), { filters: [list.filters] });
  // The digests are taken first, so that the members are never older than what they are said to be based on.
  const geography = filters.some(({ name }) => name in geoFilters) ? (await geographyOf(directory)).digests : undefined;
  const valueTests: ValueTest[] = [];
  for (const { field, value } of filters)
    if (field.valueTest) valueTests.push(await field.valueTest(scope, value as never));
  return {
    list,
    scope,
    types,
    filters: filters.filter(({ field }) => !field.valueTest),
    valueTests,
    geography,
    exclusions: directory.exclusions,
    warnings: warningsFor(list, await currentWarnings(scope)),
    allowed: new Set(list.allowed),
    approved: new Set(list.approved),
    carve: list.carve,
    named: (texts) => (isClearedFor(asker, list) ? `: ${texts.map(quote).join(", ")}` : ""),
  };
}

/** A rule that the database applies. `text` says what is wrong with an indicator that fails it. */
export interface StoredRule extends Reason {
  passes: Condition;
}

const filterReason = ({ list, named }: Rules): Reason => ({
  code: "filter",
  text: `It does not pass the list's filter${named([list.filters])}.`,
});

/** These refer to tags and sources by id, so `scope` must be on the snapshot in which they will be used. */
export async function storedRulesOf(rules: Rules, scope = rules.scope): Promise<StoredRule[]> {
  const { list, filters, named } = rules;
  const stored: StoredRule[] = [
    { code: "inactive", passes: isActive, text: "It is inactive." },
    { code: "verdict", passes: isMalicious, text: "Its verdict is not malicious." },
    { code: "private", passes: isNotPrivate, text: "It is private, and nothing private leaves the server." },
    {
      code: "label",
      passes: hasLevelUpTo(list.level),
      text: `Its TLP label is above the list's clearance, which is ${clearanceAt(list.level)}.`,
    },
  ];
  if (list.format === "misp-feed") {
    const passes = not(hasAnyTag(await tagIdsNamed(scope, RESTRICTED_DISTRIBUTION_TAGS)));
    const text = "It came from MISP for one organization or sharing group, so a MISP feed does not pass it on.";
    stored.push({ code: "label", passes, text });
  }
  const conditions: Condition[] = [];
  for (const { field, operator, value } of filters) {
    conditions.push(await (field.itemCondition ?? field.condition)(scope, operator, value as never));
  }
  if (conditions.length > 0) stored.push({ ...filterReason(rules), passes: allOf(conditions) });
  if (list.tags.length > 0) {
    const passes = hasAnyTag(await tagIdsNamed(scope, list.tags));
    stored.push({ code: "filter", passes, text: `It has none of the list's tags${named(list.tags)}.` });
  }
  return stored;
}

type EntryRow = Pick<ItemRow, "type" | "name" | "fields" | "rating" | "confidence" | "date_added" | "last_modified">;

export function toEntry(scope: Scope, id: number, row: EntryRow, pieces?: string[]): ListEntry {
  const { type, parts } = storedValue(scope, row);
  const { name, rating, confidence, date_added: dateAdded, last_modified: lastModified } = row;
  return { id, type, summary: name, parts, pieces, rating, confidence, dateAdded, lastModified };
}

export interface Judgement {
  /** Empty if the indicator is a member. */
  objections: Reason[];
  /** Why the list's own format leaves it out all the same. */
  unfit?: Reason;
  /** What remains of a block that has parts cut out of it. */
  pieces?: string[];
  /** Set if it would cut off more clients than the list allows without approval. */
  hold?: { clientCount: number; isApproved: boolean };
}

export const isHeld = ({ hold }: Judgement) => hold?.isApproved === false;

/** The rules that need only the value. */
export function judgeValue(rules: Rules, entry: ListEntry): Judgement {
  const { objections, pieces } = screen(rules, entry);
  const { list, types, valueTests, exclusions } = rules;
  if (!types.includes(entry.type)) {
    const text = `Its type is ${entry.type.name}, and the list holds only: ${list.types.join(", ")}.`;
    return { objections: [{ code: "type", text }, ...objections] };
  }
  if (!valueTests.every((passes) => passes(entry.type, entry.summary))) {
    objections.push(filterReason(rules));
  }
  return { objections, pieces, unfit: formatObjection(list.format, exclusions, pieces ? { ...entry, pieces } : entry) };
}

/** All the rules, for an indicator on which the database has tried the stored ones. It stops at their first objection. */
export function judge(rules: Rules, stored: readonly StoredRule[], item: ChangedIndicator): Judgement {
  const failed = item.failed === null ? undefined : stored[item.failed];
  return failed ? { objections: [failed] } : judgeValue(rules, toEntry(rules.scope, item.id, item));
}

/** By rating, then by confidence. What has neither comes last. */
export const rankOf = ({ rating, confidence }: Pick<ItemRow, "rating" | "confidence">) =>
  Math.round((rating ?? -1) * 1e6) * 1000 + (confidence ?? -1);
