import { Badge, SegmentedControl, Tabs } from "@mantine/core";
import { IconLink, IconUnlink } from "@tabler/icons-react";
import { lazy, Suspense, useState } from "react";
import { useAction, useCount, usePagedList } from "../../api/hooks.ts";
import type { ItemFields } from "../../api/types.ts";
import { useDialogs } from "../../forms/dialogs.tsx";
import { number } from "../../lib/format.ts";
import { IfEditor, useOwner } from "../../session/owner.tsx";
import { IconButton, SmallButton } from "../../ui/buttons.tsx";
import { actionsColumn, type Column } from "../../ui/DataTable.tsx";
import { Hint } from "../../ui/Empty.tsx";
import { Loading } from "../../ui/Loaded.tsx";
import { notifyDone } from "../../ui/notify.ts";
import { Panel } from "../../ui/Panel.tsx";
import { itemColumns } from "../columns.tsx";
import { useCreate } from "../create.tsx";
import { ItemTable } from "../ItemTable.tsx";
import { type Item, type Kind, linkable, shownName, WITH_METADATA } from "../item.ts";
import { relationshipsBetween, sentenceOf } from "./Relationships.tsx";
import { LinkDialog, useLinkTypes } from "./typed-links.tsx";

const Graph = lazy(async () => ({ default: (await import("../graph/Graph.tsx")).Graph }));

interface Tab {
  label: string;
  kind: Kind;
  filters?: string;
}

function Linked({ item, tab: { kind, filters } }: { item: Item; tab: Tab }) {
  const { api, canEdit } = useOwner();
  const { list, paging } = usePagedList<ItemFields>(`${item.path}/${kind}s`, { ...WITH_METADATA, filters }, 10);
  const dialogs = useDialogs();
  const unlink = useAction(async (other: Item) => {
    const remove = () => api.delete(item.path + other.path).then(() => notifyDone("The link is removed."));
    const sentences = (await relationshipsBetween(api, item, other)).map(sentenceOf);
    if (sentences.length === 0) return remove();
    const lead = `The relationships between the two are removed as well:\n\n${sentences.join("\n")}`;
    dialogs.confirm(`Unlink ${shownName(other)}?`, lead, "Unlink", remove);
  });
  const linkTypes = useLinkTypes(item, kind === "indicator");
  const isDirect = linkable[item.kind].includes(kind);
  const columns: Column<Item>[] = [...itemColumns[kind]];
  if (linkTypes.size > 0) columns.splice(2, 0, { title: "Linked as", cell: ({ id }) => linkTypes.get(id)?.join(", ") });
  if (canEdit && isDirect)
    columns.push(
      actionsColumn((other) => (
        <IconButton label={`Unlink ${shownName(other)}`} icon={IconUnlink} onClick={() => unlink.mutate(other)} />
      )),
    );
  return (
    <>
      {!isDirect && <Hint>These share a group with this {item.kind}.</Hint>}
      <ItemTable kind={kind} list={list} paging={paging} columns={columns} empty={null} />
    </>
  );
}

function useTab(item: Item, label: string, kind: Kind, filters?: string) {
  return { label, kind, filters, count: useCount(`${item.path}/${kind}s`, { filters }) };
}

function Lists({ item }: { item: Item }) {
  const [chosen, choose] = useState<string | null>(null);

  const all = [
    useTab(item, "Indicators", "indicator"),
    useTab(item, "Groups", "group"),
    useTab(item, "Tasks", "task"),
    useTab(item, "Victims", "victim"),
    useTab(item, "Inactive indicators", "indicator", "active=false"),
  ];
  if (all.some(({ count }) => count === undefined)) return <Loading />;
  const isDirect = ({ kind }: Tab) => Number(linkable[item.kind].includes(kind));
  const tabs = all.filter(({ count }) => count).toSorted((one, other) => isDirect(other) - isDirect(one));
  const tab = tabs.find(({ label }) => label === chosen) ?? tabs[0];
  if (!tab) return <Hint>Nothing is linked to this {item.kind} yet.</Hint>;
  return (
    <Tabs value={tab.label} onChange={choose}>
      <Tabs.List>
        {tabs.map(({ label, count = 0 }) => (
          <Tabs.Tab key={label} value={label} rightSection={<Badge color="gray">{number(count)}</Badge>}>
            {label}
          </Tabs.Tab>
        ))}
      </Tabs.List>
      <Tabs.Panel value={tab.label}>
        <Linked key={tab.label} item={item} tab={tab} />
      </Tabs.Panel>
    </Tabs>
  );
}

export function Associations({ item }: { item: Item }) {
  const dialogs = useDialogs();
  const create = useCreate();
  const [view, setView] = useState("List");
  const link = () => dialogs.show(`Link this ${item.kind} to`, (close) => <LinkDialog item={item} close={close} />);
  const actions = (
    <>
      <SegmentedControl size="xs" aria-label="View" data={["List", "Graph"]} value={view} onChange={setView} />
      <IfEditor>
        {item.kind !== "victim" && (
          <SmallButton onClick={() => create("indicator", {}, item)}>New indicator</SmallButton>
        )}
        <SmallButton icon={IconLink} onClick={link}>
          Link
        </SmallButton>
      </IfEditor>
    </>
  );
  return (
    <Panel title="Associations" actions={actions}>
      <Suspense fallback={<Loading />}>{view === "List" ? <Lists item={item} /> : <Graph root={item} />}</Suspense>
    </Panel>
  );
}
