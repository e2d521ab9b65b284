import { Text } from "@mantine/core";
import { IconEye } from "@tabler/icons-react";
import type { Watch } from "../../../src/client/alerts.ts";
import { CLEARANCES, levelOf } from "../../../src/values/access.ts";
import { useList } from "../api/hooks.ts";
import { path } from "../api/http.ts";
import { useDialogs } from "../forms/dialogs.tsx";
import { type Field, filled, type Values } from "../forms/field.ts";
import { tlpName } from "../lib/format.ts";
import { IfEditor, useOwner } from "../session/owner.tsx";
import { EditAndRemove, SmallButton } from "../ui/buttons.tsx";
import { actionsColumn, type Column, ListTable } from "../ui/DataTable.tsx";
import { Empty } from "../ui/Empty.tsx";
import { Muted } from "../ui/Facts.tsx";
import { Panel } from "../ui/Panel.tsx";
import { Time } from "../ui/Time.tsx";
import { ClearanceBadge } from "./ClearanceBadge.tsx";

const CRITERIA: Record<string, Field> = {
  filters: {
    name: "filters",
    label: "Filters",
    required: true,
    placeholder: "within=198.51.100.0/24",
    hint: "The filters of the list of indicators, such as tag=APT1 or rating>3, between commas.",
  },
  words: {
    name: "words",
    label: "Words",
    required: true,
    placeholder: '"Example Bank"',
    hint: "All of them must be in an indicator's value, or in the text of a group, task or victim.",
  },
};

const editableIn = ({ name, filters, words, clearance }: Watch): Values => ({
  name,
  filters,
  words,
  clearance,
  by: words === undefined ? "filters" : "words",
});

function useWatchDialogs() {
  const { api, clearance } = useOwner();
  const dialogs = useDialogs();
  const fields = ({ by }: Values): Field[] => [
    { name: "name", label: "Name", required: true },
    {
      name: "by",
      label: "Watch by",
      kind: "select",
      required: true,
      half: true,
      options: Object.values(CRITERIA).map(({ name, label }) => ({ value: name, label })),
    },
    {
      name: "clearance",
      label: "Clearance needed to see it",
      kind: "select",
      required: true,
      half: true,
      options: CLEARANCES.slice(0, levelOf(clearance) + 1).map((value) => ({ value, label: tlpName(value) })),
    },
    ...Object.values(CRITERIA).filter(({ name }) => name === by),
  ];
  const pathOf = ({ name }: Watch) => path`/watches/${name}`;
  return {
    add: () =>
      dialogs.form("New watch", {
        lead: "What fits already raises no alert.",
        fields,
        initial: { by: "filters", clearance: "clear" },
        action: "Add the watch",
        submit: (values) => api.post("/watches", filled(values)),
      }),
    edit: (watch: Watch) =>
      dialogs.form("Edit the watch", {
        fields,
        stored: editableIn(watch),
        latest: () => api.one<Watch>("GET", pathOf(watch)).then(editableIn),
        action: "Save",
        // The field that has just been chosen goes along even if it is empty, so that the server asks for it.
        submit: (changes) => api.put(pathOf(watch), changes.by ? { [String(changes.by)]: "", ...changes } : changes),
      }),
    remove: (watch: Watch) =>
      dialogs.confirm(`Remove the watch ${watch.name}?`, "Its alerts stay.", "Remove the watch", () =>
        api.delete(pathOf(watch)),
      ),
  };
}

const columns: Column<Watch>[] = [
  {
    title: "Watch",
    fills: true,
    cell: ({ name, filters, words, problem }) => (
      <div style={{ minWidth: 0 }}>
        <Text fw={500} truncate title={name}>
          {name}
        </Text>
        <Text size="xs" c="dimmed" lineClamp={2} className="prose">
          {words === undefined ? `Filters: ${filters}` : `Words: ${words}`}
        </Text>
        {problem && (
          <Text size="xs" className="prose">
            It is failing: {problem}
          </Text>
        )}
      </div>
    ),
  },
  { title: "Clearance", cell: ({ clearance }) => <ClearanceBadge clearance={clearance} /> },
  {
    title: "Since",
    optional: true,
    cell: ({ since }) => (
      <Muted>
        <Time at={since} />
      </Muted>
    ),
  },
];

export function Watches() {
  const { add, edit, remove } = useWatchDialogs();
  const list = useList<Watch>("/watches");
  const actions = actionsColumn((watch: Watch) => (
    <EditAndRemove name={watch.name} edit={() => edit(watch)} remove={() => remove(watch)} />
  ));
  return (
    <Panel
      title="Watches"
      count={list.data?.total}
      actions={
        <IfEditor>
          <SmallButton onClick={add}>New watch</SmallButton>
        </IfEditor>
      }
    >
      <ListTable
        label="Watches"
        list={list}
        columns={useOwner().canEdit ? [...columns, actions] : columns}
        rowKey={({ id }) => id}
        empty={
          <Empty icon={IconEye} title="No watches yet">
            A watch raises an alert when something arrives that fits, such as an address of your own or your brand's
            name.
          </Empty>
        }
      />
    </Panel>
  );
}
