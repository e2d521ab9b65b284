import { type BriefItem, findShown, listDescribed } from "../../../core/items/index.ts";
import { selectIndicators } from "../../../core/query/index.ts";
import type { Call } from "../../../core/routes/index.ts";
import { type ItemQuery, includesFrom, indicatorAt, SlicedList } from "../../../core/routes/index.ts";
import type { ItemData, ItemListData } from "../../../values/entities.ts";
import * as schema from "../schema/index.ts";
import { indicatorView } from "../views/indicator.ts";
import { viewsWithIncluded } from "../views/metadata.ts";
import { type Family, listingFrom } from "./family.ts";

export async function indicatorData(call: Call<ItemQuery>, item: BriefItem) {
  const includes = includesFrom(call.query);
  const [view] = await viewsWithIncluded(call, [item], includes, (one) =>
    indicatorView(call, one, "single", includes.additional),
  );
  const data: ItemData<schema.Indicator> = {};
  if (view) data[call.scope.directory.types.stored(item.type).entity] = view;
  return data;
}

export const indicators: Family<schema.Indicator> = {
  kind: "indicator",
  segment: "indicators",
  noun: "indicator",
  entity: schema.Indicator,
  typeParam: "indicatorType",
  keyParam: "indicator",

  ref: ({ scope }, branch = "", key) => indicatorAt(scope, branch, key),

  async list(call, branch, within) {
    const { scope, query } = call;
    const type = branch === undefined ? undefined : scope.directory.types.atBranch(branch);
    const { conditions = [], ...selection } = await selectIndicators(scope, type, query);
    const includes = includesFrom(query);
    const { total, slices, isOneSlice } = await listDescribed(
      scope,
      { ...selection, conditions: within ? [within, ...conditions] : conditions },
      listingFrom(query),
      includes.additional,
    );
    const viewKind = !type ? "mixed" : within ? "narrowed" : "typed";
    async function* views() {
      for await (const rows of slices) {
        yield viewsWithIncluded(call, rows, includes, (item) =>
          indicatorView(call, item, viewKind, includes.additional),
        );
      }
    }
    const list = new SlicedList<ItemListData<schema.Indicator>>(type?.entity ?? "indicator", views(), total);
    return isOneSlice ? list.whole() : list;
  },

  read: async (call, ref) =>
    await indicatorData(call, await findShown(call.scope, ref, includesFrom(call.query).additional)),
};
