import { Badge, Group, Text } from "@mantine/core";
import { IconList, IconPencil, IconTrash } from "@tabler/icons-react";
import type { WarningList } from "../../../src/client/lists.ts";
import { useAction, useList, usePagedList } from "../api/hooks.ts";
import { path, request } from "../api/http.ts";
import { useDialogs } from "../forms/dialogs.tsx";
import { descriptionField, nameField } from "../items/fields.ts";
import { counted, number } from "../lib/format.ts";
import { useOwner } from "../session/owner.tsx";
import { useSession } from "../session/session.tsx";
import { IconButton } from "../ui/buttons.tsx";
import { actionsColumn, type Column, ListTable } from "../ui/DataTable.tsx";
import { Hint } from "../ui/Empty.tsx";
import { Muted } from "../ui/Facts.tsx";
import { FileDrop } from "../ui/FileDrop.tsx";
import { notifyDone } from "../ui/notify.ts";
import { Page } from "../ui/Page.tsx";
import { Panel } from "../ui/Panel.tsx";

const pathOf = ({ name }: WarningList) => path`/warningLists/${name}`;

function Entries({ of }: { of: WarningList }) {
  const { list, paging } = usePagedList<string>(`${pathOf(of)}/entries`, {}, 12);
  const columns: Column<string>[] = [
    { title: "Entry", fills: true, cell: (entry) => <span className="value">{entry}</span> },
  ];
  return (
    <ListTable
      label="Entries"
      list={list}
      paging={paging}
      columns={columns}
      rowKey={(_entry, index) => index}
      empty={<Hint>It is empty.</Hint>}
    />
  );
}

export function WarningListsPage() {
  const { api } = useOwner();
  const { instanceAdmin } = useSession().user;
  const dialogs = useDialogs();
  const list = useList<WarningList>("/warningLists");
  const upload = useAction(async (file: File) => {
    const { warningList, replaced, rejectedCount } = await request<{
      warningList: WarningList;
      replaced: boolean;
      rejectedCount: number;
    }>("POST", api.url("/warningLists", { fileName: file.name }), file);
    const rejected = rejectedCount > 0 ? ` ${counted(rejectedCount, "line")} could not be read.` : "";
    notifyDone(
      `${replaced ? "Replaced" : "Added"} ${warningList.name}, with ${counted(warningList.count, "entry", "entries")}.${rejected}`,
    );
  });
  const edit = (row: WarningList) =>
    dialogs.form("Edit the warning list", {
      fields: [nameField, descriptionField],
      initial: { ...row },
      action: "Save",
      submit: (values) => api.put(pathOf(row), values),
    });
  const remove = (row: WarningList) =>
    dialogs.confirm(
      `Remove ${row.name}?`,
      "Indicators that only this list kept off the block lists will be on them at once.",
      "Remove the warning list",
      () => api.delete(pathOf(row)),
    );
  const columns: Column<WarningList>[] = [
    {
      title: "Name",
      fills: true,
      cell: ({ name, description, builtIn }) => (
        <>
          <Group gap={6} fw={500}>
            {name}
            {builtIn && <Badge color="gray">Built in</Badge>}
          </Group>
          <Text size="xs" c="dimmed">
            {description}
          </Text>
        </>
      ),
    },
    { title: "Matches by", optional: true, cell: ({ type }) => <Muted>{type}</Muted> },
    { title: "Entries", numeric: true, cell: ({ count }) => number(count) },
    actionsColumn((row) => (
      <>
        <IconButton
          label={`Show the entries of ${row.name}`}
          icon={IconList}
          onClick={() => dialogs.show(row.name, () => <Entries of={row} />)}
        />
        {instanceAdmin && !row.builtIn && (
          <IconButton label={`Edit ${row.name}`} icon={IconPencil} onClick={() => edit(row)} />
        )}
        {instanceAdmin && <IconButton label={`Remove ${row.name}`} icon={IconTrash} onClick={() => remove(row)} />}
      </>
    )),
  ];
  return (
    <Page
      title="Warning lists"
      lead="Values that are known to be harmless. Search flags them, and they are kept off block lists. They apply to every owner."
    >
      {instanceAdmin && (
        <FileDrop brief onFile={upload.mutate} busy={upload.isPending}>
          or drop it here: a MISP warning list, or one value per line. It replaces a list of the same name.
        </FileDrop>
      )}
      <Panel>
        <ListTable
          label="Warning lists"
          list={list}
          columns={columns}
          rowKey={({ name }) => name}
          empty={<Hint>There are none. An instance administrator can add one.</Hint>}
        />
      </Panel>
    </Page>
  );
}
