// What the families other than indicators share: items with a name, found by id.

import { findItem, type VisibleItem } from "../../../core/access/index.ts";
import { type FilterTable, filterConditions, listItems } from "../../../core/query/index.ts";
import { type Call, type Includes, type ItemQuery, idParam, includesFrom } from "../../../core/routes/index.ts";

import type { ItemData } from "../../../values/entities.ts";
import type { ItemKind } from "../../../values/items.ts";
import type * as schema from "../schema/index.ts";
import { viewsWithIncluded } from "../views/metadata.ts";
import type { Viewer, ViewKind } from "../views/viewer.ts";
import { type Family, listingFrom } from "./family.ts";

interface Definition<View extends schema.Item> extends Omit<Family<View>, "ref" | "list" | "read"> {
  kind: Exclude<ItemKind, "indicator">;
  /** The name of the type that a segment of the path stands for. */
  typeAt?(branch: string): string;
  filters(type?: string): FilterTable;
  /** The keys of `data` that hold a list. */
  listKeys(type?: string): string[];
  itemKey(type: string): string;
  /** Loads what is needed to show the items, and gives the function that shows one. */
  viewOf(
    viewer: Viewer,
    items: VisibleItem[],
    viewKind: ViewKind,
    includes: Includes,
  ): Promise<(item: VisibleItem) => NoInfer<View>> | ((item: VisibleItem) => NoInfer<View>);
}

export interface NamedFamily<View extends schema.Item> extends Family<View> {
  /** The `data` of the answer to a create or update. */
  written(call: Call<ItemQuery>, item: VisibleItem): Promise<ItemData<View>>;
}

export const ownerFields = ({ scope: { owner } }: Viewer, viewKind: ViewKind) =>
  viewKind === "mixed" || viewKind === "typed" ? { ownerName: owner.name } : { owner };

export function namedFamily<View extends schema.Item>(definition: Definition<View>): NamedFamily<View> {
  const { kind, keyParam, typeAt, filters, listKeys, itemKey, viewOf } = definition;
  const typeOf = (branch?: string) => (branch === undefined ? undefined : typeAt?.(branch));
  async function views(call: Call<ItemQuery>, items: VisibleItem[], viewKind: ViewKind) {
    const includes = includesFrom(call.query);
    return viewsWithIncluded(call, items, includes, await viewOf(call, items, viewKind, includes));
  }
  async function one(call: Call<ItemQuery>, item: VisibleItem, viewKind: ViewKind) {
    const shown = await views(call, [item], viewKind);
    return Object.fromEntries(shown.map((view) => [itemKey(item.type), view]));
  }
  return {
    ...definition,
    ref: (_call, branch, key) => ({ kind, type: typeOf(branch), id: idParam({ [keyParam]: key }, keyParam) }),
    async list(call, branch, within) {
      const type = typeOf(branch);
      const conditions = [
        ...(within ? [within] : []),
        ...(await filterConditions(call.scope, filters(type), call.query)),
      ];
      const { total, rows } = await listItems(call.scope, { kind, type, conditions }, listingFrom(call.query));
      const entries = await views(call, rows, type ? "typed" : "mixed");
      return { resultCount: total, ...Object.fromEntries(listKeys(type).map((key) => [key, entries])) };
    },
    read: async (call, ref) => await one(call, await findItem(call.scope, ref), "single"),
    written: (call, item) => one(call, item, "written"),
  };
}
