// Which indicators are on a warning list. Each node remembers that, and looks again only at those that have changed.
import { type Scope, viewOf } from "../../core/access/index.ts";
import { storedValue } from "../../core/items/index.ts";
import { valuesChangedAfter } from "../../core/query/index.ts";
import { inTurn, Memory } from "../../core/storage/index.ts";
import type { Stamp } from "../../values/time.ts";
import { checkedValueOf } from "../../values/warnings/checked-value.ts";
import { currentWarnings } from "../warning-lists/index.ts";

const remembered = new Memory<{ versions: string; until: Stamp; ids: Set<number> }>();

/** It may still hold indicators that have been deleted or hidden. Do not call it inside a snapshot. */
export async function warnedIds(scope: Scope): Promise<ReadonlySet<number>> {
  const [{ store }, key, warnings] = [scope, viewOf(scope), await currentWarnings(scope)];
  const versions = warnings.lists.map(({ version }) => version).join();
  return inTurn(store, `warned ${key}`, async () => {
    const earlier = remembered.get(store, key);
    const known = earlier?.versions === versions ? earlier : { versions, until: 0, ids: new Set<number>() };
    remembered.set(store, key, known);
    for (;;) {
      const items = await valuesChangedAfter(scope, known.until);
      if (items.length === 0) return new Set(known.ids);
      for (const item of items) {
        const { type, parts } = storedValue(scope, item);
        if (warnings.about(checkedValueOf(type, { summary: item.name, parts })).length > 0) known.ids.add(item.id);
        else known.ids.delete(item.id);
        known.until = item.changed_at;
      }
    }
  });
}
