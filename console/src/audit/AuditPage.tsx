import { Button, Group, Pill, Text, TextInput } from "@mantine/core";
import { useState } from "react";
import { detailBeside } from "../../../src/values/terms/changes.ts";
import { DAY } from "../../../src/values/time.ts";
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
import { Changes } from "./Changes.tsx";
import { type AuditEntry, authorOf, keyOf, useEntries } from "./entry.ts";

const ChangedItems = ({ entry, entry: { items, itemCount } }: { entry: AuditEntry }) => (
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
      {[items.length === 0 && itemCount > 0 && counted(itemCount, "item"), detailBeside(entry)]
        .filter(Boolean)
        .join(" · ")}
    </Muted>
    <Changes entry={entry} />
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

/** A day in the address lasts until its end. What is not a day is ignored. */
function startOf(day = "", daysLater = 0): string | undefined {
  const time = /^[12]\d{3}-\d\d-\d\d$/.test(day) ? Date.parse(day) : Number.NaN;
  return Number.isNaN(time) ? undefined : new Date(time + daysLater * DAY).toISOString();
}

const DayFilter = ({ label, value = "", onChange }: { label: string; value?: string; onChange(day: string): void }) => (
  <TextInput
    type="date"
    aria-label={label}
    leftSection={<Muted>{label}</Muted>}
    leftSectionWidth={48}
    defaultValue={value}
    onChange={({ target }) => onChange(target.value)}
  />
);

export function AuditTrail({ path }: { path: string }) {
  const [{ words, user, from, to, item }, change] = useAddress();
  const [clearings, setClearings] = useState(0);
  const query = { words: words?.trim(), user: user?.trim(), since: startOf(from), until: startOf(to, 1), itemId: item };
  const { list, paging, isCapped } = useEntries(path, query, 50);
  const isNarrowed = Object.values(query).some(Boolean);
  const itemName = list.data?.rows.flatMap(({ items }) => items).find(({ id }) => String(id) === item);
  function clear() {
    change({ words: undefined, user: undefined, from: undefined, to: undefined, item: undefined });
    setClearings(clearings + 1);
  }
  return (
    <>
      <Group gap="xs">
        <TextFilter label="Any words, names or values" value={words} onChange={(words) => change({ words })} />
        <TextFilter label="User name" value={user} onChange={(user) => change({ user })} />
        <DayFilter key={`from ${clearings}`} label="From" value={from} onChange={(from) => change({ from })} />
        <DayFilter key={`to ${clearings}`} label="To" value={to} onChange={(to) => change({ to })} />
        {item && <Pill size="md">About {itemName ? shownName(itemName) : `the item ${item}`}</Pill>}
        {isNarrowed && (
          <Button variant="subtle" px="xs" onClick={clear}>
            Clear filters
          </Button>
        )}
      </Group>
      <Panel>
        {isCapped && <Hint>More than 1,000 entries match. These are the newest. Choose dates to see older ones.</Hint>}
        <ListTable
          label="Audit trail"
          list={list}
          paging={paging}
          columns={columns}
          rowKey={(entry, index) => `${keyOf(entry)} ${index}`}
          empty={
            <Hint>
              {isNarrowed ? "No entry matches. A user name must be given whole." : "Nothing has been changed yet."}
            </Hint>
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
