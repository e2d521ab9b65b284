import { itemsWithIds, requireRole, type Scope } from "../../core/access/index.ts";
import { networkOwner, tryNetwork } from "../../core/traffic/index.ts";
import { Rehearsal } from "../../values/traffic/rehearsal.ts";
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
  const network = tryNetwork(asker, networkOwner(asker).id);
  const { counts, size, held, examples, cutOff } = await compare(
    rules,
    [],
    network && { network, format: list.format },
  );
  const rehearsal = new Rehearsal();
  for (const one of cutOff.values()) rehearsal.add(one.value, one);
  const items = await itemsWithIds(
    asker,
    examples.map(({ itemId }) => itemId),
  );
  return {
    ...counts,
    size,
    held: rules.list.holdAbove === false ? undefined : held,
    ...(network && rehearsal.result),
    examples: examples.flatMap(({ action, itemId, reason }) => {
      const item = items.find(({ id }) => id === itemId);
      return item ? { action, type: item.type, value: item.name, reason: reason?.text } : [];
    }),
  };
}
