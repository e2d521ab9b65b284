import { type CallerScope, itemsWithIds } from "../../core/access/index.ts";
import { findLabel } from "../../core/metadata/index.ts";
import { countPublished } from "../../core/publishing/index.ts";
import { countListed, countListedThrough } from "../block-lists/index.ts";
import type { BulkActionPreview } from "./schema.ts";
import { type BulkRequest, selectItems } from "./selection.ts";

const EXAMPLES = 10;
const LIST_COUNTERS: Partial<Record<string, typeof countListed>> = {
  indicator: countListed,
  group: countListedThrough,
};
const sum = (counts: number[]) => counts.reduce((total, count) => total + count, 0);

/** What the action would touch. It refuses whatever starting the action would. */
export async function previewAction(scope: CallerScope, request: BulkRequest): Promise<BulkActionPreview> {
  const { action, selection, securityLabel = "", tags } = request;
  const { ids, countsByType, countsByLevel, fingerprint } = await selectItems(scope, request);
  const level = action === "label" || action === "unlabel" ? (await findLabel(scope, securityLabel)).level : 0;
  const change = {
    removesAll: action === "delete" || action === "deactivate",
    level: action === "label" ? level : 0,
    addedTags: action === "tag" ? tags : [],
    removedTags: action === "untag" ? tags : [],
  };
  const examples = await itemsWithIds(scope, ids.slice(0, EXAMPLES));
  return {
    fingerprint,
    count: ids.length,
    countsByType,
    examples: examples.map(({ id, type, name }) => ({ id, type, name })),
    hiddenCount: sum(countsByLevel.slice(0, change.level)),
    hidesFromYou: change.level > scope.clearance,
    revealedCount: action === "unlabel" && level > 0 ? (countsByLevel[level] ?? 0) : 0,
    publishedCount: action === "delete" && selection.kind === "group" ? await countPublished(scope, ids) : 0,
    blockLists: (await LIST_COUNTERS[selection.kind]?.(scope, ids, change)) ?? [],
  };
}
