import { IconHourglass } from "@tabler/icons-react";
import type { Ageing } from "../../../src/features/sources/schema.ts";
import { useList } from "../api/hooks.ts";
import { path } from "../api/http.ts";
import { useDialogs } from "../forms/dialogs.tsx";
import { textOf } from "../forms/field.ts";
import { IfFeedManager, useOwner } from "../session/owner.tsx";
import { useSession } from "../session/session.tsx";
import { EditAndRemove, MainButton } from "../ui/buttons.tsx";
import { actionsColumn, type Column, ListTable } from "../ui/DataTable.tsx";
import { Empty } from "../ui/Empty.tsx";
import { Page } from "../ui/Page.tsx";
import { Panel } from "../ui/Panel.tsx";

const EFFECT = "Values that were last seen longer ago, and that nobody else claims, leave the block lists at once.";

export function AgeingPage() {
  const { api, managesFeeds } = useOwner();
  const types = useSession().catalog.indicatorTypes.map(({ name }) => name);
  const dialogs = useDialogs();
  const list = useList<Ageing>("/ageing");
  const set = (rule?: Ageing) =>
    dialogs.form("Set a lifetime", {
      lead: EFFECT,
      fields: [
        {
          name: "type",
          label: "Type",
          kind: "select",
          options: rule ? [rule.type] : types,
          required: true,
          half: true,
        },
        { name: "lifetime", label: "Lifetime", placeholder: "30d", required: true, half: true },
      ],
      initial: { ...rule },
      action: "Save",
      submit: ({ type, lifetime }) => api.put(path`/ageing/${textOf(type)}`, { lifetime }),
    });
  const setDefaults = () =>
    dialogs.confirm(
      "Use the default lifetimes?",
      `Addresses, blocks and URLs get 30 days, hosts 180 and files 365. ${EFFECT}`,
      "Set the lifetimes",
      () => api.post("/ageing/defaults"),
    );
  const unset = ({ type }: Ageing) =>
    dialogs.confirm(`Stop ageing for ${type}?`, "The claims that have aged out come back.", "Stop ageing", () =>
      api.delete(path`/ageing/${type}`),
    );
  const columns: Column<Ageing>[] = [
    { title: "Type", fills: true, cell: ({ type }) => type },
    { title: "Lifetime", cell: ({ lifetime }) => lifetime },
  ];
  if (managesFeeds)
    columns.push(
      actionsColumn((rule) => <EditAndRemove name={rule.type} edit={() => set(rule)} remove={() => unset(rule)} />),
    );
  const actions = (
    <IfFeedManager>
      <MainButton variant="default" icon={IconHourglass} onClick={setDefaults}>
        Use the defaults
      </MainButton>
      <MainButton onClick={() => set()}>Set a lifetime</MainButton>
    </IfFeedManager>
  );
  const empty = (
    <Empty icon={IconHourglass} title="No type ages">
      A claim lasts until it expires, or its source withdraws it.
    </Empty>
  );
  return (
    <Page
      title="Ageing"
      lead="A file's or a feed's claim ends this long after the source last saw the value, or you last observed it."
      actions={actions}
    >
      <Panel>
        <ListTable label="Lifetimes" list={list} columns={columns} rowKey={({ type }) => type} empty={empty} />
      </Panel>
    </Page>
  );
}
