import { type DescribedItem, findDescribed, listDescribed } from "../../../core/items/index.ts";
import { selectIndicators } from "../../../core/query/index.ts";
import type { Call } from "../../../core/routes/index.ts";
import { success } from "../../../core/routes/index.ts";
import { attempt, notFound, Refusal } from "../../../values/errors.ts";
import { readSummary } from "../../../values/indicators/indicator-value.ts";
import { indicatorView } from "../views/indicator.ts";
import { includesFrom, viewsWithIncluded } from "../views/metadata.ts";
import { type Family, type ItemQuery, listingFrom } from "./family.ts";

export async function indicatorData(call: Call<ItemQuery>, item: DescribedItem) {
  const includes = includesFrom(call.query);
  const [view] = await viewsWithIncluded(call, [item], includes, (one) =>
    indicatorView(call, one, "single", includes.additional),
  );
  return { [call.scope.directory.types.stored(item.type).entity]: view };
}

export const indicators: Family = {
  kind: "indicator",
  segment: "indicators",
  noun: "indicator",
  entity: "Indicator",
  typeParam: "indicatorType",
  keyParam: "indicator",

  ref({ scope }, branch = "", key) {
    const indicatorType = scope.directory.types.atBranch(branch);
    // No limit on length: a value stays within reach if the limit is lowered later.
    const value = attempt(() => readSummary(indicatorType, key, "the value in the path", Number.POSITIVE_INFINITY));
    if (value instanceof Refusal) throw notFound(value.message);
    return { kind: "indicator", indicatorType, value };
  },

  async list(call, branch, within) {
    const { scope, query } = call;
    const type = branch === undefined ? undefined : scope.directory.types.atBranch(branch);
    const { conditions = [], ...selection } = await selectIndicators(scope, type, query);
    const { total, rows } = await listDescribed(
      scope,
      { ...selection, conditions: within ? [within, ...conditions] : conditions },
      listingFrom(query),
    );
    const includes = includesFrom(query);
    const form = !type ? "mixed" : within ? "narrowed" : "typed";
    const views = await viewsWithIncluded(call, rows, includes, (item) =>
      indicatorView(call, item, form, includes.additional),
    );
    return success({ resultCount: total, [type?.entity ?? "indicator"]: views });
  },

  read: async (call, ref) => success(await indicatorData(call, await findDescribed(call.scope, ref))),
};
