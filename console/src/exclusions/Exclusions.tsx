import { IconShieldCheck, IconTrash } from "@tabler/icons-react";
import type { Exclusion } from "../../../src/features/exclusions/schema.ts";
import { usePagedList } from "../api/hooks.ts";
import { path } from "../api/http.ts";
import { useDialogs } from "../forms/dialogs.tsx";
import { useOwner } from "../session/owner.tsx";
import { useSession } from "../session/session.tsx";
import { IconButton, SmallButton } from "../ui/buttons.tsx";
import { actionsColumn, type Column, ListTable } from "../ui/DataTable.tsx";
import { Empty } from "../ui/Empty.tsx";
import { Muted } from "../ui/Facts.tsx";
import { IndicatorValue } from "../ui/IndicatorValue.tsx";
import { Panel } from "../ui/Panel.tsx";
import { Time } from "../ui/Time.tsx";

export function Exclusions() {
  const { api } = useOwner();
  const dialogs = useDialogs();
  const types = useSession().catalog.indicatorTypes.map(({ name }) => name);
  const { list, paging } = usePagedList<Exclusion>("/admin/exclusions");
  const add = () =>
    dialogs.form("Exclude a value", {
      fields: [
        { name: "type", label: "Type", kind: "select", required: true, options: types },
        { name: "value", label: "Value", required: true, hint: "A CIDR also excludes the addresses in it." },
      ],
      initial: { type: "CIDR" },
      action: "Exclude",
      submit: (values) => api.post("/admin/exclusions", values),
    });
  const remove = ({ type, value }: Exclusion) =>
    dialogs.confirm(
      "Remove this exclusion?",
      "The value can then become an indicator, and be blocked.",
      "Remove the exclusion",
      () => api.delete(path`/admin/exclusions/${type}/${value}`),
    );
  const columns: Column<Exclusion>[] = [
    { title: "Value", fills: true, cell: (row) => <IndicatorValue type={row.type} value={row.value} /> },
    { title: "Type", cell: (row) => <Muted>{row.type}</Muted> },
    {
      title: "Added",
      cell: (row) => (
        <Muted>
          <Time at={row.dateAdded} />
        </Muted>
      ),
    },
    actionsColumn((row) => <IconButton label="Remove the exclusion" icon={IconTrash} onClick={() => remove(row)} />),
  ];
  const empty = (
    <Empty icon={IconShieldCheck} title="Nothing is excluded">
      Exclude your own addresses and domains, so that nobody can make them indicators and they never appear on a block
      list.
    </Empty>
  );
  return (
    <Panel title="Exclusions" count={paging.total} actions={<SmallButton onClick={add}>Exclude a value</SmallButton>}>
      <ListTable
        label="Exclusions"
        list={list}
        paging={paging}
        columns={columns}
        rowKey={({ id }) => id}
        empty={empty}
      />
    </Panel>
  );
}
