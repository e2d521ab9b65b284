import { number } from "../lib/format.ts";

export const SERIES_COLORS = ["indigo.6", "cyan.6", "orange.6", "grape.5", "teal.7", "gray.5"];

const compact = new Intl.NumberFormat("en", { notation: "compact", maximumFractionDigits: 1 });

/** What the charts share. Each row of their data has a `when`. */
export const chartLook = {
  h: 220,
  dataKey: "when",
  tickLine: "none",
  strokeDasharray: "0",
  gridColor: "var(--line)",
  valueFormatter: number,
  xAxisProps: { minTickGap: 28 },
  yAxisProps: { width: 42, tickFormatter: (value: number) => compact.format(value) },
  legendProps: { verticalAlign: "bottom", itemSorter: null },
} as const;

export const dayName = (time: string) =>
  new Date(time).toLocaleDateString("en", { month: "short", day: "numeric", timeZone: "UTC" });
