import { note, noteChanges, type Scope, scanning, type Tx, write } from "../../core/access/index.ts";
import { listRows } from "../../core/query/index.ts";
import { newId, tables } from "../../core/storage/index.ts";
import { type Tables, toFlag } from "../../db/tables.ts";
import { addSample, type DataType, type Interval, periodStart } from "../../values/aggregation.ts";
import { invalid, notFound } from "../../values/errors.ts";
import type { Page } from "../../values/items.ts";
import type { Leniency } from "../../values/leniency.ts";
import { fold, quote } from "../../values/text.ts";
import type { Millis } from "../../values/time.ts";

export type Metric = Tables["custom_metric"];

/** How a path names a metric. If the text could be an id, the id is tried before the name. */
export interface MetricRef {
  name: string;
  id?: number;
}

interface Config {
  name: string;
  dataType: DataType;
  interval: Interval;
  keyedValues?: boolean;
  description?: string;
}

const metricsOf = (scope: Scope) =>
  tables(scope).selectFrom("custom_metric").where("owner_id", "=", scope.owner.id).selectAll();
const metricNamed = (scope: Scope, name: string) =>
  metricsOf(scope).where("name_key", "=", fold(name)).executeTakeFirst();
const valuesOf = (scope: Scope, { id }: Metric) =>
  tables(scope).selectFrom("metric_value").where("metric_id", "=", id).selectAll();

export const listMetrics = (scope: Scope, page: Page) => listRows(metricsOf(scope).orderBy("id"), page);

export async function findMetric(scope: Scope, { name, id }: MetricRef): Promise<Metric> {
  const metric =
    (id && (await metricsOf(scope).where("id", "=", id).executeTakeFirst())) || (await metricNamed(scope, name));
  if (!metric) throw notFound(`no custom metric ${quote(name)} in ${quote(scope.owner.name)}.`);
  return metric;
}

async function metricFromConfig(tx: Tx, id: number, config: Config): Promise<Metric> {
  const { name, dataType: data_type, interval: span, keyedValues, description = "" } = config;
  const holder = await metricNamed(tx, name);
  if (holder && holder.id !== id) throw invalid(`There is a custom metric ${quote(holder.name)} already.`);
  note(tx, name);
  const keyed = toFlag(keyedValues);
  return { id, owner_id: tx.owner.id, name, name_key: fold(name), data_type, span, keyed, description };
}

const holdSameData = (one: Metric, other: Metric) =>
  one.data_type === other.data_type && one.span === other.span && one.keyed === other.keyed;

export const addMetric = (scope: Scope, config: Config, { reusesRepeatedMetric }: Leniency) =>
  write(scope, async (tx) => {
    const held = reusesRepeatedMetric && (await metricNamed(tx, config.name));
    if (held && holdSameData(held, await metricFromConfig(tx, held.id, config)))
      return { created: false, metric: held };
    const metric = await metricFromConfig(tx, await newId(tx), config);
    await tables(tx).insertInto("custom_metric").values(metric).execute();
    return { created: true, metric };
  });

export const changeMetric = (scope: Scope, ref: MetricRef, changes: Partial<Config>) =>
  write(scope, async (tx) => {
    const before = await findMetric(tx, ref);
    const metric = await metricFromConfig(tx, before.id, {
      name: changes.name ?? before.name,
      dataType: changes.dataType ?? before.data_type,
      interval: changes.interval ?? before.span,
      keyedValues: changes.keyedValues ?? Boolean(before.keyed),
      description: changes.description ?? before.description,
    });
    const [was, is] = [before, metric].map(({ name, data_type, span, description }) => ({
      name,
      dataType: data_type,
      interval: span,
      description,
    }));
    noteChanges(tx, metric.name, { ...was }, { ...is });
    if (!holdSameData(metric, before) && (await valuesOf(tx, before).limit(1).executeTakeFirst())) {
      throw invalid("dataType, interval and keyedValues cannot change once a metric has data. Make a new metric.");
    }
    await tables(tx).updateTable("custom_metric").set(metric).where("id", "=", metric.id).execute();
    return metric;
  });

export const deleteMetric = (scope: Scope, ref: MetricRef) =>
  write(scope, async (tx) => {
    const { id, name } = await findMetric(tx, ref);
    await tables(tx).deleteFrom("custom_metric").where("id", "=", id).execute();
    note(tx, name);
  });

interface SentValue {
  name?: string;
  value?: number;
  weight?: number;
  date?: Millis;
}

export const addMetricValue = (scope: Scope, ref: MetricRef, { name: key = "", value, weight = 1, date }: SentValue) =>
  write(scope, async (tx) => {
    const metric = await findMetric(tx, ref);
    if (metric.keyed && !key) throw invalid(`name is required: ${quote(metric.name)} keeps its values by key.`);
    if (!metric.keyed && key) throw invalid(`name must be left out: ${quote(metric.name)} has no keys.`);
    if (value === undefined && metric.data_type !== "Count") throw invalid("value is required: a number.");
    const sent = { value: value ?? 0, weight, sampled_at: date ?? tx.now };
    const period_start = periodStart[metric.span](sent.sampled_at);
    const held = await valuesOf(tx, metric)
      .where("period_start", "=", period_start)
      .where("key", "=", key)
      .executeTakeFirst();
    const stored = { ...addSample(metric.data_type, held, sent), metric_id: metric.id, period_start, key };
    await tables(tx)
      .insertInto("metric_value")
      .values(stored)
      .onConflict((conflict) => conflict.columns(["metric_id", "period_start", "key"]).doUpdateSet(stored))
      .execute();
    note(tx, metric.name);
    return { metric, stored };
  });

export interface SeriesQuery {
  name?: string;
  since?: Millis;
  until?: Millis;
  order?: "oldest" | "newest";
}

/** The values of the periods that overlap the range, by date and then by key. */
export function listMetricValues(scope: Scope, metric: Metric, { name, since, until, order }: SeriesQuery, page: Page) {
  let query = valuesOf(scanning(scope), metric);
  if (name !== undefined) query = query.where("key", "=", name);
  if (since !== undefined) query = query.where("period_start", ">=", periodStart[metric.span](since));
  if (until !== undefined) query = query.where("period_start", "<=", until);
  return listRows(query.orderBy("period_start", order === "newest" ? "desc" : "asc").orderBy("key"), page);
}
