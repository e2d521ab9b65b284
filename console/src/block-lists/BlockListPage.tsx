import { Button, Group, Text, TextInput } from "@mantine/core";
import { useDebouncedValue } from "@mantine/hooks";
import { IconTrash } from "@tabler/icons-react";
import { useInfiniteQuery } from "@tanstack/react-query";
import { useState } from "react";
import type { BlockList, ListEvent, ListMember } from "../../../src/client/lists.ts";
import { defang } from "../../../src/values/indicators/defang.ts";
import { useOne } from "../api/hooks.ts";
import { path, type Query, request } from "../api/http.ts";
import { FieldInput } from "../forms/FieldInput.tsx";
import { textOf } from "../forms/field.ts";
import { useNameInAddress } from "../lib/address.ts";
import { capital, counted } from "../lib/format.ts";
import { IfOwnerAdmin, useOwner } from "../session/owner.tsx";
import { Rating, StatusBadge } from "../ui/badges.tsx";
import { IconButton, SmallButton } from "../ui/buttons.tsx";
import { actionsColumn, type Column, DataTable, PagedTable } from "../ui/DataTable.tsx";
import { Hint } from "../ui/Empty.tsx";
import { Muted } from "../ui/Facts.tsx";
import { IndicatorValue } from "../ui/IndicatorValue.tsx";
import { Failure, Loaded, Loading } from "../ui/Loaded.tsx";
import { Crumbs, Page } from "../ui/Page.tsx";
import { Panel } from "../ui/Panel.tsx";
import { Time } from "../ui/Time.tsx";
import { ListCard } from "./BlockListsPage.tsx";
import { pathOf, useBlockListDialogs } from "./dialogs.tsx";
import { Held } from "./Held.tsx";

interface GrowingProps<T> {
  label: string;
  path: string;
  query: Query;
  columns: Column<T>[];
  empty: string;
}

/** A table of an answer that is paged by a cursor. A button adds the next page. */
function GrowingTable<T>({ label, path, query, columns, empty }: GrowingProps<T>) {
  const { api } = useOwner();
  const pages = useInfiniteQuery({
    queryKey: ["pages", api.url(path, query)],
    queryFn: ({ pageParam: cursor, signal }) =>
      request<{ cursor?: string }>("GET", api.url(path, { ...query, cursor, resultLimit: 25 }), undefined, signal),
    initialPageParam: undefined as string | undefined,
    getNextPageParam: ({ cursor }) => cursor,
  });
  if (pages.isError) return <Failure error={pages.error} retry={pages.refetch} />;
  if (pages.isPending) return <Loading />;
  const rows = pages.data.pages.flatMap((page): T[] => Object.values<unknown>(page).find(Array.isArray) ?? []);
  if (rows.length === 0) return <Hint>{empty}</Hint>;
  return (
    <>
      <DataTable label={label} rows={rows} columns={columns} rowKey={(_, index) => index} />
      {pages.hasNextPage && (
        <Group className="panel-foot" justify="center">
          <Button size="xs" variant="default" loading={pages.isFetchingNextPage} onClick={() => pages.fetchNextPage()}>
            Show more
          </Button>
        </Group>
      )}
    </>
  );
}

const Value = ({ type, value, pieces }: Pick<ListMember, "type" | "value" | "pieces">) => (
  <>
    <IndicatorValue type={type} value={value} />
    {pieces && (
      <Text size="xs" c="dimmed" title={pieces.map((piece) => defang(type, piece)).join(", ")}>
        Cut into {counted(pieces.length, "piece")}
      </Text>
    )}
  </>
);

const eventColumns: Column<ListEvent>[] = [
  { title: "Time", cell: ({ time }) => <Time at={time} exact /> },
  { title: "Change", cell: ({ action }) => <StatusBadge status={capital(action)} /> },
  { title: "Value", fills: true, cell: (event) => <Value {...event} /> },
  {
    title: "Reason",
    cell: ({ reason }) => (
      <Text inherit c="dimmed" className="prose" w="clamp(12rem, 40cqw, 36rem)">
        {reason}
      </Text>
    ),
  },
];

function History({ list }: { list: BlockList }) {
  const [typed, setTyped] = useState("");
  const [value] = useDebouncedValue(typed.trim(), 300);
  const search = (
    <TextInput
      size="xs"
      aria-label="Show the history of one value"
      placeholder="Only this value"
      spellCheck={false}
      value={typed}
      onChange={({ target }) => setTyped(target.value)}
    />
  );
  return (
    <Panel title="History" actions={search}>
      <GrowingTable
        label="History"
        path={`${pathOf(list)}/history`}
        query={{ newestFirst: true, value: value || undefined }}
        columns={eventColumns}
        empty={value ? "This value has not joined or left the list." : "Nothing has joined the list yet."}
      />
    </Panel>
  );
}

const memberColumns: Column<ListMember>[] = [
  { title: "Value", fills: true, cell: (member) => <Value {...member} /> },
  { title: "Type", cell: ({ type }) => <Muted>{type}</Muted> },
  { title: "Rating", cell: ({ rating }) => <Rating value={rating} /> },
  { title: "Confidence", numeric: true, cell: ({ confidence }) => confidence },
];

function Members({ list }: { list: BlockList }) {
  const [at, setAt] = useState("");
  const chooser = (
    <>
      <Muted>As it was at (UTC)</Muted>
      <FieldInput
        bare
        field={{ name: "at", label: "Show the entries as they were at this time", kind: "time" }}
        value={at}
        onChange={(value) => setAt(textOf(value))}
      />
    </>
  );
  return (
    <Panel title="Entries" actions={chooser}>
      <GrowingTable
        label="Entries"
        path={`${pathOf(list)}/members`}
        query={{ at: at || undefined }}
        columns={memberColumns}
        empty={at ? "The list was empty at that time." : "The list is empty."}
      />
    </Panel>
  );
}

function Allowed({ list }: { list: BlockList }) {
  const { allow, disallow } = useBlockListDialogs();
  const { allowed = [] } = list;
  const columns: Column<string>[] = [
    // The type only decides how the value is defanged.
    {
      title: "Value",
      fills: true,
      cell: (value) => <IndicatorValue type={value.includes("://") ? "URL" : "Host"} value={value} />,
    },
    actionsColumn((value) => (
      <IfOwnerAdmin>
        <IconButton label="Stop allowing the value" icon={IconTrash} onClick={() => disallow(list, value)} />
      </IfOwnerAdmin>
    )),
  ];
  const add = (
    <IfOwnerAdmin>
      <SmallButton onClick={() => allow(list)}>Allow a value</SmallButton>
    </IfOwnerAdmin>
  );
  return (
    <Panel title="Allowed despite warning lists" count={allowed.length} actions={add}>
      {allowed.length > 0 ? (
        <PagedTable label="Allowed values" rows={allowed} size={10} columns={columns} rowKey={(value) => value} />
      ) : (
        <Hint>No value is allowed, so whatever is on a warning list stays off this list.</Hint>
      )}
    </Panel>
  );
}

export function BlockListPage() {
  const name = useNameInAddress();
  return (
    <Loaded query={useOne<BlockList>(path`/lists/${name}`)}>
      {(list) => (
        <Page title={list.name} above={<Crumbs label="Block lists" to="/block-lists" />}>
          <ListCard list={list} isOnOwnPage />
          {list.size === undefined ? (
            <Panel>
              <Hint>This list's clearance is above yours, so you cannot see its entries or its history.</Hint>
            </Panel>
          ) : (
            <>
              {list.holdAbove !== undefined && <Held list={list} />}
              <History list={list} />
              <Members list={list} />
              <Allowed list={list} />
            </>
          )}
        </Page>
      )}
    </Loaded>
  );
}
