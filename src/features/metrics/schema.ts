import { z } from "zod";
import { DATA_TYPES, INTERVALS } from "../../values/aggregation.ts";
import {
  all,
  boolean,
  dateTime,
  entity,
  int,
  number,
  shape,
  string,
  succeeded,
  type TypeOf,
  wholeBody,
} from "../../values/entities.ts";
import { TOTALS } from "../../values/terms/figures.ts";

export const OwnerMetric = entity(
  "OwnerMetric",
  "ownerMetric",
  shape({
    metricDate: z.string().meta({ format: "date" }),
    ...all(int, ...TOTALS),
    ...all(number, "averageIndicatorRating", "averageIndicatorConfidence"),
  }),
);
export type OwnerMetric = TypeOf<typeof OwnerMetric>;

export const CustomMetricConfig = entity(
  "CustomMetricConfig",
  "customMetricConfig",
  shape({
    id: int,
    ...all(string, "name", "description"),
    dataType: z.enum(DATA_TYPES),
    interval: z.enum(INTERVALS),
    keyedValues: boolean,
  }),
);
export type CustomMetricConfig = TypeOf<typeof CustomMetricConfig>;

const metricValue = { value: number, date: dateTime };

export const CustomMetricData = entity("CustomMetricData", "customMetricData", shape(metricValue, { name: string }));
export type CustomMetricData = TypeOf<typeof CustomMetricData>;

export const MetricValue = wholeBody(
  "MetricValue",
  z.union([shape(succeeded), shape(metricValue).meta({ description: "With returnValue." })]),
);
export type MetricValue = TypeOf<typeof MetricValue>;
