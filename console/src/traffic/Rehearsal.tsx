// What blocking some values would cut off in our own network.
import { Text } from "@mantine/core";
import { defang } from "../../../src/values/indicators/defang.ts";
import type { CutOff } from "../../../src/values/traffic/rehearsal.ts";
import { counted, number } from "../lib/format.ts";
import { type Column, PagedTable } from "../ui/DataTable.tsx";
import { Muted } from "../ui/Facts.tsx";
import { IndicatorValue } from "../ui/IndicatorValue.tsx";
import { Panel } from "../ui/Panel.tsx";
import { Warning } from "../ui/Warning.tsx";

interface Props {
  traffic?: CutOff[];
  trafficCount?: number;
}

/** The type only decides how a value is defanged. */
export const typeOfContact = (value: string) =>
  value.includes("://") ? "URL" : value.includes(":") ? "Address" : "Host";

const columns: Column<CutOff>[] = [
  { title: "Value", fills: true, cell: ({ value }) => <IndicatorValue type={typeOfContact(value)} value={value} /> },
  { title: "Clients", numeric: true, cell: ({ clientCount }) => number(clientCount) },
  { title: "Contacts", numeric: true, cell: ({ count }) => number(count) },
];

export function RehearsalPanel({ traffic = [], trafficCount }: Props) {
  if (traffic.length === 0) return null;
  const title = "Contacted by our own network";
  return (
    <Panel title={title} count={trafficCount} actions={<Muted>Blocking these would cut those clients off.</Muted>}>
      <PagedTable label={title} rows={traffic} columns={columns} rowKey={(_, index) => index} size={5} />
    </Panel>
  );
}

const SHOWN = 5;

/** The same in a few lines, for a dialog. */
export function RehearsalWarning({ traffic = [], trafficCount = 0, held }: Props & { held?: number }) {
  if (traffic.length === 0) return null;
  return (
    <Warning title={`Our own network has contacted ${counted(trafficCount, "value")} that this would block`}>
      {traffic.slice(0, SHOWN).map(({ value, clientCount, count }) => (
        <Text key={value} size="xs">
          <bdi className="value">{defang(typeOfContact(value), value)}</bdi>: {counted(clientCount, "client")},{" "}
          {counted(count, "contact")}
        </Text>
      ))}
      {Boolean(held) && <Text size="xs">{counted(held ?? 0, "value")} would wait for approval first.</Text>}
    </Warning>
  );
}
