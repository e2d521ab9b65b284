import { Code, SimpleGrid, TextInput } from "@mantine/core";
import { useDebouncedCallback } from "@mantine/hooks";
import { IconEraser, IconLock, IconNetwork, IconTrash } from "@tabler/icons-react";
import type { Traffic, TrafficForgotten } from "../../../src/features/traffic/schema.ts";
import { Api } from "../api/client.ts";
import { useOne } from "../api/hooks.ts";
import { useDialogs } from "../forms/dialogs.tsx";
import { textOf } from "../forms/field.ts";
import { useAddress } from "../lib/address.ts";
import { counted, number, utc } from "../lib/format.ts";
import { SmallButton } from "../ui/buttons.tsx";
import { type Column, PagedTable } from "../ui/DataTable.tsx";
import { Empty } from "../ui/Empty.tsx";
import { IndicatorValue } from "../ui/IndicatorValue.tsx";
import { Loaded } from "../ui/Loaded.tsx";
import { notifyDone } from "../ui/notify.ts";
import { Page } from "../ui/Page.tsx";
import { Panel } from "../ui/Panel.tsx";
import { Stat } from "../ui/Stat.tsx";
import { Time } from "../ui/Time.tsx";
import { useNetwork } from "./access.ts";
import { typeOfContact } from "./Rehearsal.tsx";

type Seen = Pick<Traffic["byClient"][number], "count" | "firstSeen" | "lastSeen">;

const seenColumns: Column<Seen>[] = [
  { title: "Contacts", numeric: true, cell: ({ count }) => number(count) },
  { title: "First", optional: true, cell: ({ firstSeen }) => <Time at={firstSeen} exact /> },
  { title: "Last", titled: true, cell: ({ lastSeen }) => <Time at={lastSeen} exact /> },
];

const clientColumns: Column<Traffic["byClient"][number]>[] = [
  { title: "Client", fills: true, cell: ({ client }) => <bdi className="value">{client}</bdi> },
  ...seenColumns,
];

const valueColumns: Column<Traffic["byValue"][number]>[] = [
  { title: "Value", fills: true, cell: ({ value }) => <IndicatorValue type={typeOfContact(value)} value={value} /> },
  { title: "Clients", numeric: true, cell: ({ clientCount }) => number(clientCount) },
  ...seenColumns,
];

function Answer({ traffic }: { traffic: Traffic }) {
  const { count, clientCount, valueCount, firstSeen, lastSeen, byClient, byValue } = traffic;
  if (!firstSeen || !lastSeen) {
    return (
      <Panel>
        <Empty icon={IconNetwork} title="No contact is remembered">
          The memory has only what <Code>threatkeep traffic add</Code> has been given, for as long as the setting
          trafficRetention says.
        </Empty>
      </Panel>
    );
  }
  const partly = (shown: number, total: number) => (shown < total ? `, the latest ${number(shown)}` : "");
  return (
    <>
      <SimpleGrid cols={{ base: 1, sm: 3 }}>
        <Stat label="Contacts" value={count} note={`From ${utc(firstSeen)} to ${utc(lastSeen)}`} />
        <Stat label="Clients" value={clientCount} note={clientCount > 512 ? "An estimate" : undefined} />
        <Stat label="Names and addresses" value={valueCount} />
      </SimpleGrid>
      {byClient.length > 0 && (
        <Panel title={`Clients${partly(byClient.length, clientCount)}`}>
          <PagedTable
            label="Clients"
            rows={byClient}
            columns={clientColumns}
            rowKey={({ client }) => client}
            size={10}
          />
        </Panel>
      )}
      <Panel title={`What was contacted${partly(byValue.length, valueCount)}`}>
        <PagedTable
          label="What was contacted"
          rows={byValue}
          columns={valueColumns}
          rowKey={({ value }) => value}
          size={10}
        />
      </Panel>
    </>
  );
}

function Forgetting({ network }: { network: string }) {
  const [dialogs, api] = [useDialogs(), new Api(network)];
  const forgetClient = () =>
    dialogs.form("Forget a client", {
      lead: `It is removed from the traffic of ${network}, from alerts and from observations. This cannot be undone.`,
      fields: [{ name: "client", label: "Its address or name", required: true, secret: true }],
      action: "Forget the client",
      danger: true,
      async submit({ client }) {
        const { values } = await api.post<TrafficForgotten>("/traffic/forget", { client: textOf(client) });
        notifyDone(`Forgot the client, which had contacted ${counted(values, "value")}.`);
      },
    });
  const forgetAll = () =>
    dialogs.confirm(
      `Forget all traffic of ${network}?`,
      "Alerts and observations stay, without their clients. Values that wait for approval go on waiting. This cannot be undone.",
      "Forget all traffic",
      () => api.delete("/traffic"),
    );
  return (
    <>
      <SmallButton icon={IconEraser} onClick={forgetClient}>
        Forget a client
      </SmallButton>
      <SmallButton icon={IconTrash} onClick={forgetAll}>
        Forget all
      </SmallButton>
    </>
  );
}

export function TrafficPage() {
  const [network, [{ value = "" }, setAddress]] = [useNetwork(), useAddress()];
  const ask = useDebouncedCallback((typed: string) => setAddress({ value: typed.trim() }), 400);
  const answer = useOne<Traffic>("/traffic", { value }, { enabled: Boolean(network && value) });
  if (!network) {
    return (
      <Page title="Traffic">
        <Panel>
          <Empty icon={IconLock} title="This page needs the role editor and red clearance">
            Traffic is personal data. An instance administrator can change what you may do.
          </Empty>
        </Panel>
      </Page>
    );
  }
  return (
    <Page
      title="Traffic"
      lead={`Which outside hosts and addresses the network of ${network.name} has contacted.`}
      actions={<Forgetting network={network.name} />}
    >
      <TextInput
        label="Have we seen it?"
        placeholder="A host, an address or a block"
        description="A host stands for the names below it too."
        spellCheck={false}
        defaultValue={value}
        onChange={({ target }) => ask(target.value)}
      />
      {value ? (
        <Loaded query={answer}>{(traffic) => <Answer traffic={traffic} />}</Loaded>
      ) : (
        <Panel>
          <Empty icon={IconNetwork} title="Ask about a host, an address or a block">
            To fill the memory, run <Code>threatkeep traffic add /var/log/squid</Code> where the logs are. They stay
            there, and only their sums are sent.
          </Empty>
        </Panel>
      )}
    </Page>
  );
}
