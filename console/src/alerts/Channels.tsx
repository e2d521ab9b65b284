import { Text } from "@mantine/core";
import { IconKey, IconSend } from "@tabler/icons-react";
import type { Channel } from "../../../src/client/alerts.ts";
import { useAction, useList } from "../api/hooks.ts";
import { capital, number, utc } from "../lib/format.ts";
import { useOwner } from "../session/owner.tsx";
import { StatusBadge } from "../ui/badges.tsx";
import { EditAndRemove, IconButton, SmallButton } from "../ui/buttons.tsx";
import { actionsColumn, type Column, ListTable } from "../ui/DataTable.tsx";
import { Empty } from "../ui/Empty.tsx";
import { Muted } from "../ui/Facts.tsx";
import { Panel } from "../ui/Panel.tsx";
import { Time } from "../ui/Time.tsx";
import { ClearanceBadge } from "./ClearanceBadge.tsx";
import { channelPath, FORMATS, useChannelDialogs } from "./channel-dialogs.tsx";
import { KINDS } from "./kinds.ts";

function ChannelName({ channel: { name, format, url, kinds, lastFailure, nextTry } }: { channel: Channel }) {
  const what = kinds.length > 0 ? kinds.map((kind) => KINDS[kind].label).join(", ") : "All kinds";
  return (
    <div style={{ minWidth: 0 }}>
      <Text fw={500} truncate title={name}>
        {name}
      </Text>
      <Text size="xs" c="dimmed" lineClamp={2} className="prose">
        {[FORMATS[format].label, url, what].filter(Boolean).join(" · ")}
      </Text>
      {(lastFailure || nextTry) && (
        <Text size="xs" lineClamp={3} className="prose">
          {lastFailure} {nextTry && `The next try is at ${utc(nextTry)}.`}
        </Text>
      )}
    </div>
  );
}

const columns: Column<Channel>[] = [
  { title: "Channel", fills: true, cell: (channel) => <ChannelName channel={channel} /> },
  { title: "Health", cell: ({ health }) => <StatusBadge status={capital(health)} /> },
  { title: "Waiting", numeric: true, cell: ({ waiting }) => number(waiting) },
  { title: "At most", cell: ({ clearance }) => <ClearanceBadge clearance={clearance} /> },
  {
    title: "Last success",
    optional: true,
    cell: ({ lastSuccess }) => (
      <Muted>
        <Time at={lastSuccess} />
      </Muted>
    ),
  },
];

function Actions({ channel }: { channel: Channel }) {
  const { api } = useOwner();
  const { edit, rotate, remove } = useChannelDialogs();
  const { name, format } = channel;
  const test = useAction(() => api.post(`${channelPath(channel)}/test`), "The channel took the test message.");
  return (
    <>
      {format === "json" && (
        <IconButton label={`Give ${name} a new secret`} icon={IconKey} onClick={() => rotate(channel)} />
      )}
      <IconButton
        label={`Send a test to ${name}`}
        icon={IconSend}
        loading={test.isPending}
        onClick={() => test.mutate()}
      />
      <EditAndRemove name={name} edit={() => edit(channel)} remove={() => remove(channel)} />
    </>
  );
}

export function Channels() {
  // Channels need the same rights as feeds.
  const mayManage = useOwner().managesFeeds;
  const { add } = useChannelDialogs();
  const list = useList<Channel>("/channels");
  const actions = actionsColumn((channel: Channel) => <Actions channel={channel} />);
  return (
    <Panel
      title="Channels"
      count={list.data?.total}
      actions={mayManage && <SmallButton onClick={add}>New channel</SmallButton>}
    >
      <ListTable
        label="Channels"
        list={list}
        columns={mayManage ? [...columns, actions] : columns}
        rowKey={({ id }) => id}
        empty={
          <Empty icon={IconSend} title="No channels yet">
            An admin with red clearance can have alerts sent to a webhook, to Slack, to Teams or by mail.
          </Empty>
        }
      />
    </Panel>
  );
}
