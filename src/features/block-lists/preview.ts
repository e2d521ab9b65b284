import { itemsWithIds, requireRole, type Scope } from "../../core/access/index.ts";
import { compare } from "./compare.ts";
import { type BlockList, type ListChanges, requireClearance, revised } from "./definitions.ts";
import { rulesOf } from "./rules/rules.ts";
import type * as schema from "./schema.ts";
import { tryUpdate } from "./update.ts";

/** What the changes would do to the list. It refuses whatever saving them would. */
export async function previewList(asker: Scope, list: BlockList, changes: ListChanges): Promise<schema.ListPreview> {
  requireRole(asker, "admin");
  requireClearance(asker, list);
  const rules = await rulesOf(asker, await revised(asker, list, changes));
  await tryUpdate(asker, list);
  const { counts, size, examples } = await compare(rules);
  const items = await itemsWithIds(
    asker,
    examples.map(({ itemId }) => itemId),
  );
  return {
    ...counts,
    size,
    examples: examples.flatMap(({ action, itemId, reason }) => {
      const item = items.find(({ id }) => id === itemId);
      return item ? { action, type: item.type, value: item.name, reason: reason?.text } : [];
    }),
  };
}
