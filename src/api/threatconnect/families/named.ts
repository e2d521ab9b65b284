// What the families other than indicators share: items with a name, found by id.

import { findItem, type VisibleItem } from "../../../core/access/index.ts";
import { type FilterTable, filterConditions, listItems } from "../../../core/query/index.ts";
import { type Call, idParam, success } from "../../../core/routes/index.ts";
import type { ItemKind } from "../../../values/items.ts";
import { type Includes, includesFrom, type Viewer, viewsWithIncluded } from "../views/metadata.ts";
import { type Family, type ItemQuery, listingFrom } from "./family.ts";

/** `written` is the answer to a create or update. */
export type Form = "mixed" | "typed" | "single" | "written";

interface Definition extends Omit<Family, "ref" | "list" | "read"> {
  kind: Exclude<ItemKind, "indicator">;
  /** The name of the type at a path token. */
  typeAt?(branch: string): string;
  filters(type?: string): FilterTable;
  /** The keys that a list goes out under. */
  listKeys(type?: string): string[];
  itemKey(type: string): string;
  /** Loads what the items' views need, and gives the view. */
  viewOf(
    viewer: Viewer,
    items: VisibleItem[],
    form: Form,
    includes: Includes,
  ): Promise<(item: VisibleItem) => object> | ((item: VisibleItem) => object);
}

export interface NamedFamily extends Family {
  /** The `data` of the answer to a create or update. */
  written(call: Call<ItemQuery>, item: VisibleItem): Promise<object>;
}

export const ownerFields = ({ scope: { owner } }: Viewer, form: Form) =>
  form === "mixed" || form === "typed" ? { ownerName: owner.name } : { owner };

export function namedFamily(definition: Definition): NamedFamily {
  const { kind, keyParam, typeAt, filters, listKeys, itemKey, viewOf } = definition;
  const typeOf = (branch?: string) => (branch === undefined ? undefined : typeAt?.(branch));
  async function views(call: Call<ItemQuery>, items: VisibleItem[], form: Form) {
    const includes = includesFrom(call.query);
    return viewsWithIncluded(call, items, includes, await viewOf(call, items, form, includes));
  }
  const one = async (call: Call<ItemQuery>, item: VisibleItem, form: Form) => ({
    [itemKey(item.type)]: (await views(call, [item], form))[0],
  });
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
      return success({ resultCount: total, ...Object.fromEntries(listKeys(type).map((key) => [key, entries])) });
    },
    read: async (call, ref) => success(await one(call, await findItem(call.scope, ref), "single")),
    written: (call, item) => one(call, item, "written"),
  };
}
