import { Badge, Group, Stack, Text } from "@mantine/core";
import { IconBan, IconRss } from "@tabler/icons-react";
import type { CatalogAddition, CatalogEntry } from "../../../src/client/catalog.ts";
import type * as schema from "../../../src/features/catalog/schema.ts";
import type { ResultOf } from "../../../src/values/entities.ts";
import { useList } from "../api/hooks.ts";
import { request } from "../api/http.ts";
import { OPTION_LABELS } from "../api/wording.ts";
import { lossesNotice } from "../block-lists/Losses.tsx";
import { useDialogs } from "../forms/dialogs.tsx";
import { type Field, filled, type Values } from "../forms/field.ts";
import { capital, number } from "../lib/format.ts";
import { useOwner } from "../session/owner.tsx";
import { useSession } from "../session/session.tsx";
import { StatusBadge } from "../ui/badges.tsx";
import { LinkButton, MainButton, SmallButton } from "../ui/buttons.tsx";
import { actionsColumn, type Column, DataTable } from "../ui/DataTable.tsx";
import { Muted } from "../ui/Facts.tsx";
import { Loaded } from "../ui/Loaded.tsx";
import { Page } from "../ui/Page.tsx";
import { Panel } from "../ui/Panel.tsx";

const Small = ({ children }: { children?: string }) => (
  <Text size="xs" c="dimmed" className="prose">
    {children}
  </Text>
);

const nameColumn: Column<CatalogEntry> = {
  title: "Name",
  fills: true,
  cell: ({ name, description, publisher, terms, starter, needsKey }) => (
    <>
      <Group gap={6} fw={500}>
        {name}
        {starter && <Badge>Starter set</Badge>}
        {needsKey && <Badge color="yellow">Needs a key</Badge>}
      </Group>
      <div className="prose">{description}</div>
      <Small>{`${publisher}. ${terms}`}</Small>
    </>
  ),
};
const everyColumn: Column<CatalogEntry> = {
  title: "Every",
  optional: true,
  cell: ({ every }) => <Muted>{every}</Muted>,
};
const scoreColumns: Column<CatalogEntry>[] = [
  { title: "Verdict", optional: true, cell: ({ verdict = "" }) => <Muted>{capital(verdict)}</Muted> },
  { title: "Reliability", optional: true, cell: ({ reliability }) => <Muted>{reliability}</Muted> },
  { title: "Confidence", optional: true, numeric: true, cell: ({ confidence }) => <Muted>{confidence}</Muted> },
];

const additionColumns: Column<CatalogAddition>[] = [
  {
    title: "Name",
    fills: true,
    cell: ({ name, failure }) => (
      <>
        {name}
        <Small>{failure}</Small>
      </>
    ),
  },
  { title: "Entries", numeric: true, cell: ({ count }) => count && number(count) },
  { title: "Status", cell: ({ status, runId }) => <StatusBadge status={runId ? "Started" : capital(status)} /> },
];

function Additions({ additions, close }: { additions: CatalogAddition[]; close(): void }) {
  return (
    <Stack>
      {additions.some(({ status }) => status === "paused") && (
        <Text>The feeds are paused, because a warning list could not be added. Try again once that is mended.</Text>
      )}
      <DataTable label="What was added" rows={additions} columns={additionColumns} rowKey={({ name }) => name} />
      <Group justify="end" gap="xs">
        <LinkButton to="/feeds" icon={IconRss} variant="default" onClick={close}>
          See the feeds
        </LinkButton>
        <LinkButton to="/block-lists" icon={IconBan} onClick={close}>
          Make a block list
        </LinkButton>
      </Group>
    </Stack>
  );
}

const keyField: Field = {
  name: "key",
  label: OPTION_LABELS.key,
  kind: "password",
  required: true,
  autoComplete: "off",
};
const mirrorField: Field = { name: "baseUrl", label: "Mirror", placeholder: "None: fetch from the publisher" };

function useAdd() {
  const { api } = useOwner();
  const dialogs = useDialogs();
  const send = (entries: CatalogEntry[], values: Values) =>
    request<ResultOf<typeof schema.CatalogAddition.list>>("POST", api.url("/catalog/additions"), {
      ...filled(values),
      names: entries.map(({ name }) => name),
    });
  return (title: string, entries: CatalogEntry[]) =>
    dialogs.form(title, {
      lead: (
        <Stack gap={4}>
          <Text>
            The server will fetch from these publishers now, and then on a schedule. Their terms of use apply.
          </Text>
          {[...new Set(entries.map((one) => `${one.publisher}: ${one.terms} See ${one.termsUrl}`))].map((terms) => (
            <Small key={terms}>{terms}</Small>
          ))}
        </Stack>
      ),
      fields: entries.some(({ needsKey }) => needsKey) ? [keyField, mirrorField] : [mirrorField],
      action: "Add and fetch",
      async review(values) {
        if (entries.every(({ kind, added }) => kind === "feed" || added)) return undefined;
        return lossesNotice((await send(entries, { ...values, dryRun: true })).removedFromLists);
      },
      async submit(values) {
        const additions = (await send(entries, values)).addition;
        dialogs.show("From the catalog", (close) => <Additions additions={additions} close={close} />);
      },
    });
}

export function CatalogPage() {
  const { managesFeeds } = useOwner();
  const { instanceAdmin } = useSession().user;
  const add = useAdd();
  const catalog = useList<CatalogEntry>("/catalog");
  const mayAdd = ({ kind }: CatalogEntry) => (kind === "feed" ? managesFeeds : instanceAdmin);
  const starterSet = catalog.data?.rows.filter(({ starter }) => starter) ?? [];
  const buttons = actionsColumn((entry: CatalogEntry) =>
    entry.added ? (
      <StatusBadge status="Added" />
    ) : (
      mayAdd(entry) && (
        <SmallButton aria-label={`Add ${entry.name}`} onClick={() => add(`Add ${entry.name}`, [entry])}>
          Add
        </SmallButton>
      )
    ),
  );
  const sections = [
    { title: "Feeds", kind: "feed", columns: [nameColumn, ...scoreColumns, everyColumn, buttons] },
    { title: "Warning lists", kind: "warningList", columns: [nameColumn, everyColumn, buttons] },
  ];
  const mayStart = managesFeeds && starterSet.every((entry) => entry.added || mayAdd(entry));
  return (
    <Page
      title="Catalog"
      lead={`Well-known feeds and warning lists. Nothing is fetched until you add it.${managesFeeds && !mayStart ? " An instance administrator must add the starter set's warning lists first." : ""}`}
      actions={
        starterSet.length > 0 &&
        mayStart && <MainButton onClick={() => add("Add the starter set", starterSet)}>Add the starter set</MainButton>
      }
    >
      <Loaded query={catalog}>
        {({ rows }) =>
          sections.map(({ title, kind, columns }) => (
            <Panel key={kind} title={title}>
              <DataTable
                label={title}
                rows={rows.filter((one) => one.kind === kind)}
                columns={columns}
                rowKey={({ name }) => name}
              />
            </Panel>
          ))
        }
      </Loaded>
    </Page>
  );
}
