// Works out which items an action would touch.

import { createHash } from "node:crypto";
import { type CallerScope, type Condition, findItem, requireRole, type Scope } from "../../core/access/index.ts";
import { claimedBy } from "../../core/claims/index.ts";
import { groupFilters, linkedTo } from "../../core/items/index.ts";
import { findLabel, findTag, labelledWith, taggedWith } from "../../core/metadata/index.ts";
import {
  columnChunks,
  filterConditions,
  hasAnyTag,
  hasIdAmong,
  hasIdBelow,
  nameColumn,
  type Selection,
  selectIndicators,
  tagIdsNamed,
} from "../../core/query/index.ts";
import { invalid } from "../../values/errors.ts";
import { allOptional, integer, line } from "../../values/fields.ts";
import { labelName, tagName } from "../../values/records.ts";
import { BULK_ACTIONS, type Deed, type ItemSelection, SELECTABLE_KINDS } from "../../values/terms/bulk-actions.ts";
import { groupTypeNamed } from "../../values/types/group-types.ts";
import { findFeed } from "../feeds/index.ts";
import { findImport } from "../imports/index.ts";
import { taskFilters } from "../tasks/index.ts";

export const narrowingFields = allOptional({
  type: line(),
  tag: tagName,
  securityLabel: labelName,
  importId: integer(1),
  feed: line(),
});

export interface BulkRequest extends Deed {
  selection: ItemSelection;
  fingerprint?: string;
}

/** What the list of that kind would show for the type and the filters. */
export async function listedBy(scope: Scope, { kind, type, ...query }: ItemSelection): Promise<Selection> {
  if (kind === "indicator")
    return selectIndicators(scope, type === undefined ? undefined : scope.directory.types.named(type), query);
  if (kind !== "group" && type !== undefined) throw invalid(`A ${kind} has no type to select by.`);
  const name = type === undefined ? undefined : groupTypeNamed(type).name;
  const filters = { group: groupFilters(name), task: taskFilters, victim: { name: nameColumn("item.name_key") } };
  return { kind, type: name, conditions: await filterConditions(scope, filters[kind], query) };
}

/** What narrows a selection besides its type and its filters. */
export async function narrowingsOf(scope: CallerScope, wanted: ItemSelection): Promise<Condition[]> {
  const { ids, tag, securityLabel, importId, feed } = wanted;
  const conditions: Condition[] = [];
  if (ids) conditions.push(hasIdAmong(scope, ids));
  if (tag) conditions.push(taggedWith((await findTag(scope, tag)).id));
  if (securityLabel) conditions.push(labelledWith((await findLabel(scope, securityLabel)).id));
  if (importId) conditions.push(claimedBy((await findImport(scope, importId)).id));
  if (feed) conditions.push(claimedBy((await findFeed(scope, feed)).id));
  return conditions;
}

async function selectionFrom(scope: CallerScope, wanted: ItemSelection): Promise<Selection> {
  const { ids, all } = wanted;
  const listed = await listedBy(scope, wanted);
  const conditions = [...(listed.conditions ?? []), ...(await narrowingsOf(scope, wanted))];
  // A request ignores fields that it does not know, so one mistyped name must not select everything.
  if (conditions.length === 0 && !listed.type && !all)
    throw invalid(`Nothing narrows this selection. To act on every ${wanted.kind}, say so with "all".`);
  return { ...listed, active: ids ? undefined : listed.active, conditions };
}

async function checkLinkable(scope: Scope, kind: ItemSelection["kind"], id: number): Promise<void> {
  const other = await findItem(scope, { id });
  const kinds: string[] = [kind, other.kind];
  const meetInGroups = kinds.includes("victim") && !kinds.includes("group") && !kinds.includes("task");
  if (!SELECTABLE_KINDS.some((one) => one === other.kind))
    throw invalid("Link the victim or adversary, and not its asset.");
  if (meetInGroups) throw invalid("A victim can be linked only to a group or a task.");
}

/** Checks the deed. One that removes something touches only the items that have it. */
async function narrowingFor(scope: Scope, kind: ItemSelection["kind"], deed: Deed): Promise<Condition[]> {
  const { action, tags = [], securityLabel, itemId } = deed;
  const { takes, only = kind } = BULK_ACTIONS[action];
  if (only !== kind) throw invalid(`The action ${action} is only for ${only}s.`);
  if (takes && [deed[takes] ?? []].flat().length === 0) throw invalid(`${takes} is required for the action ${action}.`);
  if (action === "untag") return [hasAnyTag(await tagIdsNamed(scope, tags))];
  if (takes === "securityLabel") {
    const label = await findLabel(scope, securityLabel ?? "");
    return action === "unlabel" ? [labelledWith(label.id)] : [];
  }
  if (takes !== "itemId" || itemId === undefined) return [];
  await checkLinkable(scope, kind, itemId);
  return action === "unlink" ? [linkedTo(scope, itemId)] : [];
}

export interface Selected {
  /** Items that the same readers can see are next to each other. */
  ids: number[];
  countsByType: Record<string, number>;
  /** How many there are at each level of clearance. */
  countsByLevel: number[];
  fingerprint: string;
}

/**
 * A fingerprint starts with the highest id of its preview. Items that arrived after the preview are simply left out, or
 * an owner with a busy feed could never confirm an action.
 */
export async function selectItems(scope: CallerScope, request: BulkRequest): Promise<Selected> {
  requireRole(scope, "editor");
  const narrowing = await narrowingFor(scope, request.selection.kind, request);
  const { conditions = [], ...selection } = await selectionFrom(scope, request.selection);
  if (request.fingerprint) narrowing.push(hasIdBelow((Number(/^\d{1,15}/.exec(request.fingerprint)) || 0) + 1));
  const otherEnd = BULK_ACTIONS[request.action].takes === "itemId" ? request.itemId : undefined;
  const [byReaders, byType, hash] = [new Map<string, number[]>(), new Map<string, number>(), createHash("sha256")];
  const countsByLevel: number[] = [];
  let lastId = 0;
  const narrowed = { ...selection, conditions: [...conditions, ...narrowing] };
  for await (const chunk of columnChunks(scope, narrowed, ["type", "level", "private_to"])) {
    const items = chunk.filter(({ id }) => id !== otherEnd);
    hash.update(items.map(({ id }) => `${id} `).join(""));
    for (const item of items) {
      const readers = readersOf(item);
      if (!byReaders.get(readers)?.push(item.id)) byReaders.set(readers, [item.id]);
      byType.set(item.type, (byType.get(item.type) ?? 0) + 1);
      countsByLevel[item.level] = (countsByLevel[item.level] ?? 0) + 1;
      lastId = item.id;
    }
  }
  const fingerprint = `${lastId}-${hash.digest("hex").slice(0, 32)}`;
  if (request.fingerprint && request.fingerprint !== fingerprint)
    throw invalid("Other items match now than in the preview, so nothing was done. Look at the new preview first.");
  return { ids: [...byReaders.values()].flat(), countsByType: Object.fromEntries(byType), countsByLevel, fingerprint };
}

export const readersOf = ({ level, private_to }: { level: number; private_to: number }) => `${level} ${private_to}`;
