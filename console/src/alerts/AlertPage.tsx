import { Text } from "@mantine/core";
import { IconArrowRight } from "@tabler/icons-react";
import { useParams } from "react-router";
import type { Alert, AlertItem } from "../../../src/client/alerts.ts";
import { useOne, usePagedList } from "../api/hooks.ts";
import { path } from "../api/http.ts";
import { ItemLink } from "../items/ItemLink.tsx";
import { number } from "../lib/format.ts";
import { IfEditor } from "../session/owner.tsx";
import { LinkButton, MainButton } from "../ui/buttons.tsx";
import { type Column, ListTable } from "../ui/DataTable.tsx";
import { Muted } from "../ui/Facts.tsx";
import { Loaded } from "../ui/Loaded.tsx";
import { Crumbs, Page } from "../ui/Page.tsx";
import { Panel } from "../ui/Panel.tsx";
import { Time } from "../ui/Time.tsx";
import { KindBadge, useDismissal } from "./Inbox.tsx";

const itemColumns: Column<AlertItem>[] = [
  { title: "Item", fills: true, cell: (item) => <ItemLink item={{ ...item, name: item.summary }} /> },
  { title: "Type", cell: ({ type }) => <Muted>{type}</Muted> },
];

const trafficColumns: Column<AlertItem>[] = [
  { title: "Contacts", numeric: true, cell: ({ traffic }) => traffic && number(traffic.count) },
  { title: "Clients", numeric: true, cell: ({ traffic }) => traffic && number(traffic.clientCount) },
  { title: "Last contact", titled: true, cell: ({ traffic }) => <Time at={traffic?.lastSeen} /> },
];

const clientsColumn: Column<AlertItem> = {
  title: "Such as",
  titled: true,
  cell: ({ traffic }) => (
    <Text inherit className="value prose" w="16rem" maw="100%" style={{ whiteSpace: "normal" }}>
      {traffic?.clients?.join(", ")}
    </Text>
  ),
};

function Items({ alert: { id, items } }: { alert: Alert }) {
  const { list, paging } = usePagedList<AlertItem>(`/alerts/${id}/items`, {}, 50);
  const columns = [
    ...itemColumns,
    ...(items.some(({ traffic }) => traffic) ? trafficColumns : []),
    ...(items.some(({ traffic }) => traffic?.clients) ? [clientsColumn] : []),
  ];
  return (
    <Panel title="What it is about" count={paging.total}>
      <ListTable label="Items" list={list} paging={paging} columns={columns} rowKey={(item) => item.id} empty={null} />
    </Panel>
  );
}

function SubjectLink({ alert: { kind, subject = "" } }: { alert: Alert }) {
  if (kind !== "feedFailing" && kind !== "held") return null;
  const [label, to] =
    kind === "held"
      ? ["Open the block list", path`/block-lists/${subject}`]
      : ["Open the feed", path`/feeds/${subject}`];
  return (
    <LinkButton to={to} icon={IconArrowRight} variant="default">
      {label}
    </LinkButton>
  );
}

function OneAlert({ alert }: { alert: Alert }) {
  const dismissal = useDismissal(alert);
  return (
    <Page
      title={`Alert ${alert.id}`}
      above={
        <Crumbs label="Alerts" to="/alerts">
          <KindBadge alert={alert} />
        </Crumbs>
      }
      lead={
        <>
          Raised <Time at={alert.time} />
          {alert.dismissed && ", and dismissed"}.
        </>
      }
      actions={
        <>
          <SubjectLink alert={alert} />
          <IfEditor>
            <MainButton {...dismissal}>{alert.dismissed ? "Mark as unread" : "Dismiss"}</MainButton>
          </IfEditor>
        </>
      }
    >
      <Panel padded>
        <Text className="prose">{alert.text}</Text>
      </Panel>
      {alert.itemCount > 0 && <Items alert={alert} />}
    </Page>
  );
}

export function AlertPage() {
  const alert = useOne<Alert>(path`/alerts/${useParams().id ?? ""}`);
  return <Loaded query={alert}>{(one) => <OneAlert alert={one} />}</Loaded>;
}
