import { LineChart } from "@mantine/charts";
import { Text } from "@mantine/core";
import { IconPlus, IconTrash } from "@tabler/icons-react";
import type { CustomMetricConfig, CustomMetricData } from "../../../src/features/metrics/schema.ts";
import { useList } from "../api/hooks.ts";
import { useDialogs } from "../forms/dialogs.tsx";
import { type Field, filled } from "../forms/field.ts";
import { descriptionField, nameField } from "../items/fields.ts";
import { IfEditor, useOwner } from "../session/owner.tsx";
import { IconButton, SmallButton } from "../ui/buttons.tsx";
import { Hint } from "../ui/Empty.tsx";
import { Loaded, Rows } from "../ui/Loaded.tsx";
import { Panel, RowHead } from "../ui/Panel.tsx";
import { chartLook, dayName, SERIES_COLORS } from "./chart-look.ts";

const periodNames: Record<string, (time: string) => string> = {
  Hourly: (time) => `${dayName(time)} ${time.slice(11, 16)}`,
  Daily: dayName,
  Weekly: dayName,
  Monthly: (time) => time.slice(0, 7),
  Yearly: (time) => time.slice(0, 4),
};

const MOST_PERIODS = 60;

/** Draws a line for each of the keys with the largest values. */
function Chart({ metric, newestFirst }: { metric: CustomMetricConfig; newestFirst: CustomMetricData[] }) {
  const sumOf = (points: CustomMetricData[]) => points.reduce((sum, { value }) => sum + Math.abs(value), 0);
  const byKey = [...Map.groupBy(newestFirst, ({ name }) => name ?? metric.name)];
  const keys = byKey
    .toSorted(([, one], [, other]) => sumOf(other) - sumOf(one))
    .slice(0, SERIES_COLORS.length)
    .map(([key]) => key);
  const periods = [...Map.groupBy(newestFirst, ({ date }) => date)].slice(0, MOST_PERIODS).toReversed();
  // A key is a user's text, and the chart would read its dots as a path.
  const data = periods.map(([date, points]) => ({
    when: periodNames[metric.interval]?.(date),
    ...Object.fromEntries(points.map(({ name = metric.name, value }) => [`line${keys.indexOf(name)}`, value])),
  }));
  const series = keys.map((label, index) => ({ name: `line${index}`, label, color: SERIES_COLORS[index] }));
  return (
    <LineChart
      {...chartLook}
      h={180}
      mt="xs"
      curveType="linear"
      withLegend={metric.keyedValues}
      withDots={data.length < 15}
      data={data}
      series={series}
      lineChartProps={{ title: metric.name }}
    />
  );
}

function MetricRow({ metric }: { metric: CustomMetricConfig }) {
  const { api } = useOwner();
  const dialogs = useDialogs();
  const { id, name, dataType, interval, keyedValues, description } = metric;
  const points = useList<CustomMetricData>(`/customMetrics/${id}/data`, { order: "newest", resultLimit: 2000 });
  const fields: Field[] = [
    ...(keyedValues ? [{ name: "name", label: "Key", required: true }] : []),
    { name: "value", label: "Value", kind: "number", required: dataType !== "Count", half: true },
    { name: "date", label: "When, if not now", kind: "time", half: true },
  ];
  const add = () =>
    dialogs.form(`Add a value to ${name}`, {
      fields,
      action: "Add",
      submit: (values) => api.post(`/customMetrics/${id}/data`, filled(values)),
    });
  const remove = () =>
    dialogs.confirm(
      `Delete the metric ${name}?`,
      "Its values are deleted with it. This cannot be undone.",
      "Delete",
      () => api.delete(`/customMetrics/${id}`),
    );
  return (
    <div>
      <RowHead title={name} note={[`${interval} ${dataType.toLowerCase()}`, description].filter(Boolean).join(" · ")}>
        <IfEditor>
          <IconButton label={`Add a value to ${name}`} icon={IconPlus} onClick={add} />
          <IconButton label={`Delete ${name}`} icon={IconTrash} onClick={remove} />
        </IfEditor>
      </RowHead>
      <Loaded query={points}>
        {({ rows }) =>
          rows.length > 0 ? <Chart metric={metric} newestFirst={rows} /> : <Text c="dimmed">It has no values yet.</Text>
        }
      </Loaded>
    </div>
  );
}

const metricFields: Field[] = [
  nameField,
  {
    name: "dataType",
    label: "Keeps the",
    kind: "select",
    required: true,
    options: ["Sum", "Count", "Min", "Max", "First", "Last", "Average"],
    half: true,
  },
  { name: "interval", label: "Period", kind: "select", required: true, options: Object.keys(periodNames), half: true },
  { name: "keyedValues", label: "Values come under keys, and each key has its own line", kind: "switch" },
  descriptionField,
];

export function CustomMetrics() {
  const { api } = useOwner();
  const dialogs = useDialogs();
  const add = () =>
    dialogs.form("New metric", {
      fields: metricFields,
      initial: { dataType: "Sum", interval: "Daily" },
      action: "Create the metric",
      submit: (values) => api.post("/customMetrics", values),
    });
  return (
    <Panel
      title="Custom metrics"
      actions={
        <IfEditor>
          <SmallButton onClick={add}>New metric</SmallButton>
        </IfEditor>
      }
    >
      <Rows
        list={useList<CustomMetricConfig>("/customMetrics")}
        empty={
          <Hint>
            None yet. A metric charts numbers of your own, such as blocked connections, sent by a script or typed in
            here.
          </Hint>
        }
      >
        {(metric) => <MetricRow key={metric.id} metric={metric} />}
      </Rows>
    </Panel>
  );
}
