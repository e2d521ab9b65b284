import type { FileOccurrence } from "../../../../src/api/threatconnect/schema/index.ts";
import { usePagedList } from "../../api/hooks.ts";
import { useDialogs } from "../../forms/dialogs.tsx";
import { type Field, filled } from "../../forms/field.ts";
import { IfEditor, useOwner } from "../../session/owner.tsx";
import { EditAndRemove, SmallButton } from "../../ui/buttons.tsx";
import { actionsColumn, type Column, ListTable } from "../../ui/DataTable.tsx";
import { Hint } from "../../ui/Empty.tsx";
import { Muted } from "../../ui/Facts.tsx";
import { Panel } from "../../ui/Panel.tsx";
import { Time } from "../../ui/Time.tsx";
import type { Item } from "../item.ts";

const fields: Field[] = [
  { name: "fileName", label: "File name", half: true },
  { name: "date", label: "Seen", kind: "time", half: true },
  { name: "path", label: "Path" },
];

export function Occurrences({ item }: { item: Item }) {
  const { api } = useOwner();
  const dialogs = useDialogs();
  const all = `${item.path}/fileOccurrences`;
  const { list, paging } = usePagedList<FileOccurrence>(all, {}, 10);
  const add = () =>
    dialogs.form("Add an occurrence", { fields, action: "Add", submit: (values) => api.post(all, filled(values)) });
  const edit = (stored: FileOccurrence) =>
    dialogs.form("Edit the occurrence", {
      fields,
      stored,
      action: "Save",
      submit: (changes) => api.change(`${all}/${stored.id}`, changes),
    });
  const remove = ({ id }: FileOccurrence) =>
    dialogs.confirm("Delete this occurrence?", "This cannot be undone.", "Delete", () => api.delete(`${all}/${id}`));
  const columns: Column<FileOccurrence>[] = [
    {
      title: "Name and path",
      fills: true,
      cell: ({ fileName, path }) => (
        <span className="value">
          {fileName} <Muted>{path}</Muted>
        </span>
      ),
    },
    { title: "Seen", cell: ({ date }) => <Time at={date} /> },
    actionsColumn((occurrence) => (
      <IfEditor>
        <EditAndRemove name={"the occurrence"} edit={() => edit(occurrence)} remove={() => remove(occurrence)} />
      </IfEditor>
    )),
  ];
  return (
    <Panel
      title="File occurrences"
      count={paging.total}
      actions={
        <IfEditor>
          <SmallButton onClick={add}>Add an occurrence</SmallButton>
        </IfEditor>
      }
    >
      <ListTable
        label="File occurrences"
        list={list}
        paging={paging}
        columns={columns}
        rowKey={({ id }) => id}
        empty={<Hint>No name or path is known for this file.</Hint>}
      />
    </Panel>
  );
}
