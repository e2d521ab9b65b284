import { BarChart } from "@mantine/charts";
import { SegmentedControl } from "@mantine/core";
import { useState } from "react";
import type * as schema from "../../../src/features/metrics/schema.ts";
import { useList } from "../api/hooks.ts";
import { useOwner } from "../session/owner.tsx";
import { Loaded } from "../ui/Loaded.tsx";
import { Panel } from "../ui/Panel.tsx";
import { chartLook, dayName, SERIES_COLORS } from "./chart-look.ts";

type Day = schema.OwnerMetric & Record<`total${string}`, number>;

/** Each chart stacks some of a day's totals, by their label. What `whole` has beyond them is "Other". */
const CHARTS: Record<string, { parts: Record<string, string>; whole?: string }> = {
  Indicators: {
    parts: { Addresses: "Address", Hosts: "Host", URLs: "Url", Files: "File", "Email addresses": "EmailAddress" },
    whole: "Indicator",
  },
  Groups: {
    parts: {
      Incidents: "Incident",
      Threats: "Threat",
      Campaigns: "Campaign",
      Adversaries: "Adversary",
      Documents: "Document",
    },
    whole: "Group",
  },
  Sightings: { parts: { Observations: "ObservationDaily", "False positives": "FalsePositiveDaily" } },
};

function Chart({ name, days }: { name: string; days: Day[] }) {
  const { parts = {}, whole } = CHARTS[name] ?? {};
  const data = days.map((day) => {
    const amounts = Object.entries(parts).map(([label, word]) => [label, day[`total${word}`] ?? 0] as const);
    const rest = (day[`total${whole}`] ?? 0) - amounts.reduce((sum, [, amount]) => sum + amount, 0);
    return { when: dayName(day.metricDate), ...Object.fromEntries(amounts), Other: rest };
  });
  const series = [...Object.keys(parts), ...(whole ? ["Other"] : [])].map((label, index) => ({
    name: label,
    color: SERIES_COLORS[index],
  }));
  return (
    <BarChart
      {...chartLook}
      yAxisProps={{ ...chartLook.yAxisProps, allowDecimals: false }}
      type="stacked"
      withLegend
      data={data}
      series={series}
      barChartProps={{ title: `${name} in the last 30 days` }}
    />
  );
}

export function OwnerCharts() {
  const [name, setName] = useState("Indicators");
  const days = useList<Day>(`/owners/${useOwner().id}/metrics`);
  return (
    <Panel
      title="The last 30 days"
      padded
      actions={
        <SegmentedControl size="xs" aria-label="Chart" data={Object.keys(CHARTS)} value={name} onChange={setName} />
      }
    >
      <Loaded query={days}>{({ rows }) => <Chart name={name} days={rows} />}</Loaded>
    </Panel>
  );
}
