import { memberScopes, type Scope, scopeIn } from "../../core/access/index.ts";
import { idParam, listedFrom, type PageQuery, pageQuery, route } from "../../core/routes/index.ts";
import { addFigures, type Figures, metricRecord } from "../../values/terms/figures.ts";
import { formatDay, startOfDay } from "../../values/time.ts";
import { metricDays, ownerFigures } from "./owner-metrics.ts";
import * as schema from "./schema.ts";

async function summedMetrics(scopes: readonly Scope[], query: PageQuery) {
  const today = startOfDay(Date.now());
  const days = metricDays(today).map((day) => ({ day, figures: {} as Figures }));
  for (const scope of scopes) {
    const own = await ownerFigures(scope, today);
    for (const [index, { figures }] of days.entries()) addFigures(figures, own[index]);
  }
  return listedFrom("ownerMetric", days, query, ({ day, figures }) => ({
    metricDate: formatDay(day),
    ...metricRecord(figures),
  }));
}

export const ownerMetricRoutes = [
  route({
    method: "GET",
    path: "/owners/metrics",
    summary: "List 30 days of metrics, summed over the caller's owners",
    query: pageQuery,
    returns: schema.OwnerMetric.list,
    handle: ({ scope, query }) => summedMetrics(memberScopes(scope), query),
  }),
  route({
    method: "GET",
    path: "/owners/:ownerId/metrics",
    summary: "List 30 days of one owner's metrics",
    query: pageQuery,
    returns: schema.OwnerMetric.list,
    handle: ({ scope, params, query }) => summedMetrics([scopeIn(scope, idParam(params, "ownerId"))], query),
  }),
];
