import { Group } from "@mantine/core";
import type { Relationship } from "../../../../src/features/relationships/schema.ts";
import { TLP_LABELS } from "../../../../src/values/access.ts";
import { COMMON_RELATIONSHIP_TYPES } from "../../../../src/values/types/relationship-types.ts";
import type { Api } from "../../api/client.ts";
import { usePagedList } from "../../api/hooks.ts";
import { useDialogs } from "../../forms/dialogs.tsx";
import { type Field, textOf, type Values } from "../../forms/field.ts";
import { IfEditor, useOwner } from "../../session/owner.tsx";
import { LabelBadge } from "../../ui/badges.tsx";
import { EditAndRemove, SmallButton } from "../../ui/buttons.tsx";
import { actionsColumn, type Column, ListTable } from "../../ui/DataTable.tsx";
import { Hint } from "../../ui/Empty.tsx";
import { Muted } from "../../ui/Facts.tsx";
import { Panel } from "../../ui/Panel.tsx";
import { warningOf } from "../access-warnings.tsx";
import { ItemLink } from "../ItemLink.tsx";
import { ItemPicker } from "../ItemPicker.tsx";
import { type Item, shownName } from "../item.ts";

const [UNMARKED, ...MARKINGS] = TLP_LABELS.filter(({ name }) => name !== "TLP:WHITE");

const fieldsFor = (type?: string): Field[] => [
  {
    name: "type",
    label: "Relationship",
    kind: "select",
    required: true,
    half: true,
    options: [...new Set([...COMMON_RELATIONSHIP_TYPES, ...(type ? [type] : [])])],
  },
  {
    name: "securityLabel",
    label: "Its own TLP label",
    kind: "select",
    half: true,
    placeholder: "None",
    options: MARKINGS.map(({ name }) => name),
  },
];

export const sentenceOf = ({ source, type, target }: Relationship) =>
  `${shownName(source)} ${type} ${shownName(target)}`;

export async function relationshipsBetween(api: Api, one: Item, other: Pick<Item, "id" | "kind">) {
  if (![one, other].every(({ kind }) => kind === "group" || kind === "indicator")) return [];
  return (await api.list<Relationship>(`${one.path}/relationships`, { with: other.id })).rows;
}

export function Relationships({ item }: { item: Item }) {
  const { api } = useOwner();
  const dialogs = useDialogs();
  const all = `${item.path}/relationships`;
  const { list, paging } = usePagedList<Relationship>(all, {}, 10);

  /** Saying again what is stored already gives that relationship the new label. */
  async function twinWarning(other: Pick<Item, "id" | "kind">, sourceId: number, { type, securityLabel }: Values) {
    const twin = (await relationshipsBetween(api, item, other)).find(
      (one) => one.type === type && one.source.id === sourceId,
    );
    if (!twin) return undefined;
    const label =
      securityLabel &&
      securityLabel !== twin.securityLabel &&
      ` Its label will change from ${twin.securityLabel ?? "none"} to ${securityLabel}.`;
    return warningOf([`“${sentenceOf(twin)}” exists already.${label || ""}`]);
  }
  function describe(other: Item) {
    const [here, there, isIndicator] = [shownName(item), shownName(other), other.kind === "indicator"];
    const options = [
      { value: "target", label: `From ${here} to ${there}` },
      { value: "source", label: `From ${there} to ${here}` },
    ];
    dialogs.form(`Relate ${here} and ${there}`, {
      fields: [...fieldsFor(), { name: "end", label: "Direction", kind: "select", required: true, options }],
      initial: isIndicator ? { type: "indicates", end: "source" } : { type: "uses", end: "target" },
      action: "Add",
      review: (values) => twinWarning(other, values.end === "source" ? other.id : item.id, values),
      submit: ({ type, securityLabel, end }) =>
        api.post(all, { type, securityLabel: securityLabel || undefined, [textOf(end)]: { id: other.id } }),
    });
  }
  const add = () =>
    dialogs.show("Add a relationship with", (close) => (
      <ItemPicker
        kinds={["group", "indicator"]}
        except={item.id}
        pick={async (other) => {
          close();
          describe(other);
        }}
      />
    ));
  const edit = (stored: Relationship) =>
    dialogs.form("Edit the relationship", {
      lead: sentenceOf(stored),
      fields: fieldsFor(stored.type),
      stored: { type: stored.type, securityLabel: stored.securityLabel },
      draftId: String(stored.id),
      action: "Save",
      async review({ type }, { securityLabel }) {
        const other = stored.source.id === item.id ? stored.target : stored.source;
        return type
          ? twinWarning(other, stored.source.id, { type, securityLabel: securityLabel || UNMARKED?.name })
          : undefined;
      },
      submit: (changes) =>
        api.put(`${all}/${stored.id}`, {
          ...changes,
          ...("securityLabel" in changes && { securityLabel: changes.securityLabel || UNMARKED?.name }),
        }),
    });
  const remove = (stored: Relationship) =>
    dialogs.confirm("Remove this relationship?", sentenceOf(stored), "Remove", () => api.delete(`${all}/${stored.id}`));

  const end = (one: Relationship["source"]) =>
    one.id === item.id ? (
      <Muted>This {item.type.toLowerCase()}</Muted>
    ) : (
      <>
        <ItemLink item={one} />
        <Muted>{one.type}</Muted>
      </>
    );
  const columns: Column<Relationship>[] = [
    {
      title: "Relationship",
      fills: true,
      cell: ({ source, type, target, securityLabel }) => (
        <Group gap={6}>
          {end(source)}
          <b>{type}</b>
          {end(target)}
          {securityLabel && <LabelBadge label={{ name: securityLabel }} short />}
        </Group>
      ),
    },
    actionsColumn((one) => (
      <IfEditor>
        <EditAndRemove name={sentenceOf(one)} edit={() => edit(one)} remove={() => remove(one)} />
      </IfEditor>
    )),
  ];
  return (
    <Panel
      title="Relationships"
      count={paging.total}
      actions={
        <IfEditor>
          <SmallButton onClick={add}>Add a relationship</SmallButton>
        </IfEditor>
      }
    >
      <ListTable
        label="Relationships"
        list={list}
        paging={paging}
        columns={columns}
        rowKey={({ id }) => id}
        empty={<Hint>A relationship says how two things are linked, such as which malware an actor uses.</Hint>}
      />
    </Panel>
  );
}
