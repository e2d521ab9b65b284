// The one set of rules that decides what is on a block list. A build keeps what passes them all, and
// an explanation names those that a value fails.

import { type Condition, outbound, raiseRights, type Scope } from "../../core/access/index.ts";
import { storedValue } from "../../core/items/index.ts";
import {
  allOf,
  geoFilters,
  geographyOf,
  hasAnyTag,
  hasLevelUpTo,
  indicatorFilters,
  isActive,
  isNotPrivate,
  readFilters,
  tagIdsNamed,
  toConditions,
} from "../../core/query/index.ts";
import type { ItemRow } from "../../db/tables.ts";
import type { ListEntry } from "../../formats/block-lists/format.ts";
import { expresses, type ListFormatName, listFormats } from "../../formats/block-lists/index.ts";
import { clearanceAt } from "../../values/access.ts";
import type { IndicatorType } from "../../values/indicators/indicator-types.ts";
import { valueFrom } from "../../values/indicators/indicator-value.ts";
import { quote } from "../../values/text.ts";
import { checkedValueOf } from "../../values/warnings/checked-value.ts";
import { currentWarnings, type Warnings } from "../warning-lists/index.ts";
import { type BlockList, isClearedFor } from "./definitions.ts";

export interface Reason {
  code:
    | "listed"
    | "unknown"
    | "type"
    | "filter"
    | "inactive"
    | "private"
    | "label"
    | "excluded"
    | "warningList"
    | "overLimit";
  text: string;
}

/** A rule that the database applies. `text` says what is wrong with an indicator that fails it. */
interface StoredRule extends Reason {
  passes: Condition;
}

/** A list in one format, as it stands now. */
export interface Rules {
  list: BlockList;
  format: ListFormatName;
  /** What the list itself may see, whoever is asking. */
  scope: Scope;
  /** The list's types that the format can express. */
  types: IndicatorType[];
  tagIds: number[];
  warnings: Warnings;
  /** Stands for the geography databases, if the filter asks where an address is. */
  geography?: string[];
  stored: StoredRule[];
}

/** `asker` decides only how much the rules' texts tell. */
export async function rulesOf(asker: Scope, list: BlockList, format = list.format): Promise<Rules> {
  const reason = "A list holds what its own clearance allows. The asker is told only of items that they can see.";
  const scope = outbound(raiseRights(asker, { clearance: list.level }, reason));
  const types = list.types.flatMap((name) => scope.directory.types.find(name) ?? []);
  const tagIds = await tagIdsNamed(scope, list.tags);
  const named = (texts: string[]) => (isClearedFor(asker, list) ? `: ${texts.map(quote).join(", ")}` : "");

  const stored: StoredRule[] = [
    { code: "inactive", passes: isActive, text: "It is inactive." },
    {
      code: "private",
      passes: isNotPrivate,
      text: "It is private, and nothing private leaves the server.",
    },
    {
      code: "label",
      passes: hasLevelUpTo(list.level),
      text: `Its TLP label is above the list's clearance, which is ${clearanceAt(list.level)}.`,
    },
  ];
  const filters = readFilters(scope, indicatorFilters(types), { filters: [list.filters] });
  // Taken before the filter reads them, so that a list is never older than its version.
  const geography = filters.some(({ name }) => name in geoFilters)
    ? (await geographyOf(scope.directory)).digests
    : undefined;
  const conditions = await toConditions(scope, filters);
  if (conditions.length > 0) {
    const passes = allOf(conditions);
    stored.push({ code: "filter", passes, text: `It does not pass the list's filter${named([list.filters])}.` });
  }
  if (list.tags.length > 0) {
    const passes = hasAnyTag(tagIds);
    stored.push({ code: "filter", passes, text: `It has none of the list's tags${named(list.tags)}.` });
  }
  const warnings = await currentWarnings(scope);
  return {
    list,
    format,
    scope,
    types: types.filter((type) => expresses(format, type)),
    tagIds,
    warnings,
    geography,
    stored,
  };
}

export const ENTRY_COLUMNS = [
  "id",
  "type",
  "name",
  "fields",
  "rating",
  "confidence",
  "date_added",
  "last_modified",
] as const;

export function toEntry(scope: Scope, row: Pick<ItemRow, (typeof ENTRY_COLUMNS)[number]>): ListEntry {
  const { type, parts } = storedValue(scope, row);
  const { id, name, rating, confidence, date_added, last_modified } = row;
  return { id, type, summary: name, parts, rating, confidence, dateAdded: date_added, lastModified: last_modified };
}

function typeObstacle({ list, format, types }: Rules, entry: ListEntry): string | undefined {
  const { name } = entry.type;
  if (types.includes(entry.type)) {
    const obstacle = listFormats[format].obstacle?.(entry);
    return obstacle && `The format ${format} ${obstacle}.`;
  }
  if (list.types.includes(name)) return `The format ${format} cannot express the type ${name}.`;
  return `Its type is ${name}, and the list holds only: ${list.types.join(", ")}.`;
}

/** The rules that need only the value. Empty if it passes them all. */
export function objectionsTo(rules: Rules, entry: ListEntry): Reason[] {
  const reasons: Reason[] = [];
  const obstacle = typeObstacle(rules, entry);
  if (obstacle) reasons.push({ code: "type", text: obstacle });
  const { exclusions } = rules.scope.directory;
  const exclusion = exclusions.all.length > 0 && exclusions.find(entry.type, valueFrom(entry.type, entry.parts));
  if (exclusion) {
    reasons.push({
      code: "excluded",
      text: `The exclusion list has the ${exclusion.type} ${quote(exclusion.summary)}.`,
    });
  }
  for (const warning of rules.warnings.about(checkedValueOf(entry.type, entry))) {
    reasons.push({
      code: "warningList",
      text: `It matches ${quote(warning.entry)} on the warning list ${quote(warning.list)}.`,
    });
  }
  return reasons;
}

/** The last indicator that a full list has room for. */
export interface Cutoff {
  rank: number;
  id: number;
}

/** By rating, then by confidence. What has neither comes last. */
export const rankOf = ({ rating, confidence }: ListEntry) =>
  Math.round((rating ?? -1) * 1e6) * 1000 + (confidence ?? -1);

/** Among equals, the newer stays. */
export function makesCut(entry: ListEntry, cutoff: Cutoff | undefined): boolean {
  if (!cutoff) return true;
  const rank = rankOf(entry);
  return rank > cutoff.rank || (rank === cutoff.rank && entry.id >= cutoff.id);
}
