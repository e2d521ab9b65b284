import { Badge, Group, Text } from "@mantine/core";
import { IconKeyboard, IconList, IconPlus, IconRefresh, IconWorldDownload } from "@tabler/icons-react";
import type { WarningList } from "../../../src/client/lists.ts";
import { wordMessage } from "../../../src/values/options.ts";
import { useAction, useList } from "../api/hooks.ts";
import { asField } from "../api/wording.ts";
import { useDialogs } from "../forms/dialogs.tsx";
import { number } from "../lib/format.ts";
import { useSession } from "../session/session.tsx";
import { StatusBadge } from "../ui/badges.tsx";
import { EditAndRemove, IconButton, MainButton } from "../ui/buttons.tsx";
import { actionsColumn, type Column, ListTable } from "../ui/DataTable.tsx";
import { Hint } from "../ui/Empty.tsx";
import { Muted } from "../ui/Facts.tsx";
import { FileDrop } from "../ui/FileDrop.tsx";
import { Page } from "../ui/Page.tsx";
import { Panel } from "../ui/Panel.tsx";
import { Time } from "../ui/Time.tsx";
import { useWarningListDialogs } from "./dialogs.tsx";
import { Entries } from "./Entries.tsx";

const columns: Column<WarningList>[] = [
  {
    title: "Name",
    fills: true,
    cell: ({ name, description, builtIn, health, failure, url }) => (
      <>
        <Group gap={6} fw={500}>
          {name}
          {builtIn && <Badge color="gray">Built in</Badge>}
          {health === "failing" && <StatusBadge status="Failing" />}
        </Group>
        <Text size="xs" c="dimmed" className="prose">
          {failure ? wordMessage(failure, asField) : description || url}
        </Text>
      </>
    ),
  },
  { title: "Matches by", optional: true, cell: ({ type }) => <Muted>{type}</Muted> },
  {
    title: "Applies to",
    optional: true,
    cell: ({ appliesTo }) => <Muted>{appliesTo ? appliesTo.join(", ") || "No type" : "All types"}</Muted>,
  },
  {
    title: "Fetched",
    optional: true,
    cell: ({ lastSuccess, every }) => (
      <Muted>
        <Time at={lastSuccess} />
        {every && `, every ${every}`}
      </Muted>
    ),
  },
  { title: "Entries", numeric: true, cell: ({ count }) => number(count) },
];

export function WarningListsPage() {
  const { instanceAdmin } = useSession().user;
  const { show } = useDialogs();
  const dialogs = useWarningListDialogs();
  const list = useList<WarningList>("/warningLists");
  const upload = useAction(dialogs.upload);
  const buttons = actionsColumn((row: WarningList) => {
    const mayChange = instanceAdmin && !row.builtIn;
    return (
      <>
        <IconButton
          label={`Show the entries of ${row.name}`}
          icon={IconList}
          onClick={() => show(row.name, () => <Entries of={row} isEditable={mayChange && !row.url} />)}
        />
        {mayChange && row.url && (
          <IconButton label={`Fetch ${row.name} now`} icon={IconRefresh} onClick={() => dialogs.refresh(row)} />
        )}
        {mayChange && !row.url && (
          <IconButton label={`Add entries to ${row.name}`} icon={IconPlus} onClick={() => dialogs.addEntries(row)} />
        )}
        {mayChange && (
          <EditAndRemove name={row.name} edit={() => dialogs.edit(row)} remove={() => dialogs.remove(row)} />
        )}
      </>
    );
  });
  return (
    <Page
      title="Warning lists"
      lead="Values that are known to be harmless. Search flags them, and they are kept off block lists. They apply to every owner."
      actions={
        instanceAdmin && (
          <>
            <MainButton icon={IconWorldDownload} variant="default" onClick={dialogs.addFromUrl}>
              Fetch from a URL
            </MainButton>
            <MainButton icon={IconKeyboard} onClick={dialogs.typeIn}>
              Type in a list
            </MainButton>
          </>
        )
      }
    >
      {instanceAdmin && (
        <FileDrop brief onFile={upload.mutate} busy={upload.isPending}>
          or drop it here: a MISP warning list, a CSV file, or one value per line.
        </FileDrop>
      )}
      <Panel>
        <ListTable
          label="Warning lists"
          list={list}
          columns={[...columns, buttons]}
          rowKey={({ name }) => name}
          empty={<Hint>There are none. An instance administrator can add one.</Hint>}
        />
      </Panel>
    </Page>
  );
}
