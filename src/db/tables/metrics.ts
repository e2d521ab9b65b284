// The daily figures of each owner, and the metrics that users define.
import type { DataType, Interval, Sample } from "../../values/aggregation.ts";
import type { Millis } from "../../values/time.ts";
import type { Flag } from "./columns.ts";

export interface MetricTables {
  /** A past day's `Figures` as JSON, as readers with that clearance and organization saw them. */
  owner_metric: { owner_id: number; day: Millis; clearance: number; private_to: number; figures: string };
  custom_metric: {
    id: number;
    owner_id: number;
    name: string;
    name_key: string;
    data_type: DataType;
    span: Interval;
    keyed: Flag;
    description: string;
  };
  /** `key` is "" in a metric without keys. */
  metric_value: Sample & { metric_id: number; period_start: Millis; key: string };
}
