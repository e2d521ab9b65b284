import { IconPencil, IconShieldCheck, IconTrash } from "@tabler/icons-react";
import type { Exclusion, ListRemoval } from "../../../src/client/lists.ts";
import { usePagedList } from "../api/hooks.ts";
import { path, request } from "../api/http.ts";
import { lossesNotice } from "../block-lists/Losses.tsx";
import { useDialogs } from "../forms/dialogs.tsx";
import { type Field, textOf, type Values } from "../forms/field.ts";
import { useOwner } from "../session/owner.tsx";
import { useSession } from "../session/session.tsx";
import { IconButton, SmallButton } from "../ui/buttons.tsx";
import { actionsColumn, type Column, ListTable } from "../ui/DataTable.tsx";
import { Empty } from "../ui/Empty.tsx";
import { Muted } from "../ui/Facts.tsx";
import { IndicatorValue } from "../ui/IndicatorValue.tsx";
import { Panel } from "../ui/Panel.tsx";
import { Time } from "../ui/Time.tsx";

const HINTS: Record<string, string> = {
  CIDR: "The addresses in it are excluded too, and it is cut out of any wider block on a list.",
  Address: "It is cut out of any block on a list.",
};

export function Exclusions() {
  const { api } = useOwner();
  const dialogs = useDialogs();
  const types = useSession().catalog.indicatorTypes.map(({ name }) => name);
  const { list, paging } = usePagedList<Exclusion>("/admin/exclusions");
  const subdomains: Field = {
    name: "subdomains",
    label: "Also its subdomains",
    kind: "switch",
    hint: "This covers every name below it, and the URLs and mail addresses on all of them.",
  };
  async function review(exclusion: Values) {
    const url = api.url("/admin/exclusions", { dryRun: true });
    return lossesNotice((await request<{ removedFromLists: ListRemoval[] }>("POST", url, exclusion)).removedFromLists);
  }
  const add = () =>
    dialogs.form("Exclude a value", {
      fields: ({ type }) => [
        { name: "type", label: "Type", kind: "select", required: true, options: types },
        { name: "value", label: "Value", required: true, hint: HINTS[textOf(type)] },
        ...(type === "Host" ? [subdomains] : []),
      ],
      initial: { type: "CIDR", subdomains: true },
      action: "Exclude",
      review,
      submit: (values) => api.post("/admin/exclusions", values),
    });
  const edit = ({ type, value, ...stored }: Exclusion) =>
    dialogs.form("Change the exclusion", {
      fields: [subdomains],
      initial: { subdomains: stored.subdomains },
      draftId: value,
      action: "Save",
      review: (values) => review({ type, value, ...values }),
      submit: (values) => api.post("/admin/exclusions", { type, value, ...values }),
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
    { title: "Type", cell: (row) => <Muted>{row.subdomains ? "Host and subdomains" : row.type}</Muted> },
    {
      title: "Added",
      cell: (row) => (
        <Muted>
          <Time at={row.dateAdded} />
        </Muted>
      ),
    },
    actionsColumn((row) => (
      <>
        {row.type === "Host" && <IconButton label="Change the exclusion" icon={IconPencil} onClick={() => edit(row)} />}
        <IconButton label="Remove the exclusion" icon={IconTrash} onClick={() => remove(row)} />
      </>
    )),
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
