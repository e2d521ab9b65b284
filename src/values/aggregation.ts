// How the values sent to a custom metric become one value for each period.
import { DAY, HOUR, type Millis, startOfDay } from "./time.ts";

/** One value as it was sent, or all the values of a period combined into one. */
export interface Sample {
  value: number;
  weight: number;
  /** The date of the value that First or Last has kept. */
  sampled_at: Millis;
}

export const DATA_TYPES = ["Sum", "Count", "Min", "Max", "First", "Last", "Average"] as const;
export type DataType = (typeof DATA_TYPES)[number];

const sum = (held: Sample, sent: Sample) => ({
  ...held,
  value: held.value + sent.value,
  weight: held.weight + sent.weight,
});

const folds: Record<DataType, (held: Sample, sent: Sample) => Sample> = {
  Sum: sum,
  Count: sum,
  Average: sum,
  Min: (held, sent) => (sent.value < held.value ? sent : held),
  Max: (held, sent) => (sent.value > held.value ? sent : held),
  First: (held, sent) => (sent.sampled_at < held.sampled_at ? sent : held),
  Last: (held, sent) => (sent.sampled_at >= held.sampled_at ? sent : held),
};

/** An average is stored as its weighted sum, so that rounding errors do not build up. */
export function addSample(dataType: DataType, held: Sample | undefined, sent: Sample): Sample {
  const value = dataType === "Count" ? 1 : dataType === "Average" ? sent.value * sent.weight : sent.value;
  return held ? folds[dataType](held, { ...sent, value }) : { ...sent, value };
}

export const aggregateOf = (dataType: DataType, { value, weight }: Sample) =>
  dataType === "Average" ? value / weight : value;

export const INTERVALS = ["Hourly", "Daily", "Weekly", "Monthly", "Yearly"] as const;
export type Interval = (typeof INTERVALS)[number];

/** The start of the period that holds a time, in UTC. A week starts on Monday. */
export const periodStart: Record<Interval, (time: Millis) => Millis> = {
  Hourly: (time) => Math.floor(time / HOUR) * HOUR,
  Daily: startOfDay,
  Weekly: (time) => startOfDay(time) - ((new Date(time).getUTCDay() + 6) % 7) * DAY,
  Monthly: (time) => new Date(startOfDay(time)).setUTCDate(1),
  Yearly: (time) => new Date(startOfDay(time)).setUTCMonth(0, 1),
};
