import { Group, Text } from "@mantine/core";
import { usePagedList } from "../api/hooks.ts";
import { ItemLink } from "../items/ItemLink.tsx";
import { KINDS, shownName } from "../items/item.ts";
import { useAddress } from "../lib/address.ts";
import { counted } from "../lib/format.ts";
import { useOwner } from "../session/owner.tsx";
import { type Column, ListTable } from "../ui/DataTable.tsx";
import { Hint } from "../ui/Empty.tsx";
import { Muted } from "../ui/Facts.tsx";
import { TextFilter } from "../ui/filters.tsx";
import { Page } from "../ui/Page.tsx";
import { Panel } from "../ui/Panel.tsx";
import { Time } from "../ui/Time.tsx";
import { type AuditEntry, authorOf } from "./entry.ts";

const ChangedItems = ({ entry: { items, itemCount, detail } }: { entry: AuditEntry }) => (
  <>
    {items.map((item) =>
      item.deleted || !KINDS.includes(item.kind) ? (
        <Text key={item.id} truncate>
          {shownName(item)}
        </Text>
      ) : (
        <ItemLink key={item.id} item={item} />
      ),
    )}
    <Muted>
      {[items.length === 0 && itemCount > 0 && counted(itemCount, "item"), detail].filter(Boolean).join(" · ")}
    </Muted>
  </>
);

const columns: Column<AuditEntry>[] = [
  {
    title: "Time",
    cell: ({ time }) => (
      <Muted>
        <Time at={time} exact />
      </Muted>
    ),
  },
  {
    title: "User",
    cell: (entry) => (
      <Text maw="10rem" truncate>
        {authorOf(entry)}
      </Text>
    ),
  },
  { title: "Action", cell: ({ action }) => action },
  { title: "Subject", fills: true, cell: (entry) => <ChangedItems entry={entry} /> },
];

export function AuditTrail({ path }: { path: string }) {
  const [{ user }, change] = useAddress();
  const { list, paging } = usePagedList<AuditEntry>(path, { user: user?.trim() }, 50);
  return (
    <>
      <Group>
        <TextFilter label="User name" value={user} onChange={(user) => change({ user })} />
      </Group>
      <Panel>
        <ListTable
          label="Audit trail"
          list={list}
          paging={paging}
          columns={columns}
          rowKey={(_entry, index) => index}
          empty={
            <Hint>{user ? "No user of exactly that name has changed anything." : "Nothing has been changed yet."}</Hint>
          }
        />
      </Panel>
    </>
  );
}

export const AuditPage = () => (
  <Page title="Audit trail" lead={`Who changed what in ${useOwner().name}, newest first.`}>
    <AuditTrail path="/audit" />
  </Page>
);
