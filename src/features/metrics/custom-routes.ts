import {
  type Call,
  listed,
  pageFields,
  pageFrom,
  pageQuery,
  param,
  readId,
  route,
  saved,
} from "../../core/routes/index.ts";
import { aggregateOf, DATA_TYPES, INTERVALS, type Sample } from "../../values/aggregation.ts";
import { allOptional, decimal, flag, line, object, oneOf, optional, text, time } from "../../values/fields.ts";
import { formatSeconds, type Millis } from "../../values/time.ts";
import {
  addMetric,
  addMetricValue,
  changeMetric,
  deleteMetric,
  findMetric,
  listMetrics,
  listMetricValues,
  type Metric,
  type MetricRef,
} from "./custom-metrics.ts";
import * as schema from "./schema.ts";

const one = "/customMetrics/:metric";
const name = line(255);
const required = { name, dataType: oneOf(DATA_TYPES), interval: oneOf(INTERVALS) };
const others = allOptional({ keyedValues: flag, description: text(2000) });

function metricIn({ params }: Call): MetricRef {
  const written = param(params, "metric");
  return { name: written, id: readId(written) };
}

const configView = ({ id, name, data_type, span, keyed, description }: Metric): schema.CustomMetricConfig => ({
  id,
  name,
  dataType: data_type,
  interval: span,
  keyedValues: Boolean(keyed),
  description,
});
const config = (metric: Metric) => ({ customMetricConfig: configView(metric) });

const valueView = ({ data_type }: Metric, stored: Sample & { period_start: Millis }) => ({
  value: aggregateOf(data_type, stored),
  date: formatSeconds(stored.period_start),
});

export const customMetricRoutes = [
  route({
    method: "GET",
    path: "/customMetrics",
    summary: "List the custom metrics",
    query: pageQuery,
    returns: schema.CustomMetricConfig.list,
    handle: async ({ scope, query }) =>
      listed("customMetricConfig", await listMetrics(scope, pageFrom(query)), configView),
  }),
  route({
    method: "POST",
    path: "/customMetrics",
    action: "Create a custom metric",
    body: object({ ...required, ...others }),
    returns: schema.CustomMetricConfig,
    async handle({ scope, body, leniency }) {
      const { created, metric } = await addMetric(scope, body, leniency);
      return saved(created, config(metric));
    },
  }),
  route({
    method: "GET",
    path: one,
    summary: "Read one custom metric, by id or name",
    returns: schema.CustomMetricConfig,
    handle: async (call) => config(await findMetric(call.scope, metricIn(call))),
  }),
  route({
    method: "PUT",
    path: one,
    action: "Change a custom metric",
    body: object({ ...allOptional(required), ...others }),
    returns: schema.CustomMetricConfig,
    handle: async (call) => config(await changeMetric(call.scope, metricIn(call), call.body)),
  }),
  route({
    method: "DELETE",
    path: one,
    action: "Delete a custom metric",
    handle: (call) => deleteMetric(call.scope, metricIn(call)),
  }),
  route({
    method: "GET",
    path: `${one}/data`,
    summary: "List a custom metric's values",
    query: object({
      ...pageFields,
      ...allOptional({ name, since: time, until: time, order: oneOf(["oldest", "newest"]) }),
    }),
    returns: schema.CustomMetricData.list,
    async handle(call) {
      const metric = await findMetric(call.scope, metricIn(call));
      const page = await listMetricValues(call.scope, metric, call.query, pageFrom(call.query));
      return listed("customMetricData", page, (row) => ({ name: row.key || undefined, ...valueView(metric, row) }));
    },
  }),
  route({
    method: "POST",
    path: `${one}/data`,
    action: "Add a value to a custom metric",
    query: object({ returnValue: optional(flag) }),
    body: object(allOptional({ name, value: decimal(-1e15, 1e15), weight: decimal(0.000001, 1e15), date: time })),
    returns: schema.MetricValue,
    async handle(call) {
      const { metric, stored } = await addMetricValue(call.scope, metricIn(call), call.body);
      return call.query.returnValue ? valueView(metric, stored) : { status: "Success" as const };
    },
  }),
];
