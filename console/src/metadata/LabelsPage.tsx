import { Anchor } from "@mantine/core";
import { findTlpLabel } from "../../../src/values/access.ts";
import { useList } from "../api/hooks.ts";
import { path, withQuery } from "../api/http.ts";
import type { Label } from "../api/types.ts";
import { useDialogs } from "../forms/dialogs.tsx";
import { type Field, filled } from "../forms/field.ts";
import { descriptionField, nameField } from "../items/fields.ts";
import { tlpName } from "../lib/format.ts";
import { IfEditor, useOwner } from "../session/owner.tsx";
import { LabelBadge } from "../ui/badges.tsx";
import { EditAndRemove, MainButton } from "../ui/buttons.tsx";
import { actionsColumn, type Column, ListTable } from "../ui/DataTable.tsx";
import { Muted } from "../ui/Facts.tsx";
import { OwnerLink } from "../ui/OwnerLink.tsx";
import { Page } from "../ui/Page.tsx";
import { Panel } from "../ui/Panel.tsx";

const fields: Field[] = [
  { ...nameField, half: true },
  { name: "color", label: "Colour", kind: "color", half: true },
  descriptionField,
];
const pathOf = ({ name }: Label) => path`/securityLabels/${name}`;

export function LabelsPage() {
  const { api, canEdit, clearance } = useOwner();
  const dialogs = useDialogs();
  const list = useList<Label>("/securityLabels");
  const add = () =>
    dialogs.form("New security label", {
      fields,
      initial: { color: "#7048e8" },
      action: "Create the label",
      submit: (values) => api.post("/securityLabels", filled(values)),
    });
  const edit = (label: Label) =>
    dialogs.form("Edit the label", {
      fields,
      stored: { ...label, color: label.color && `#${label.color}` },
      action: "Save",
      submit: (changes) => api.change(pathOf(label), changes),
    });
  const remove = (label: Label) =>
    dialogs.confirm(`Delete the label ${label.name}?`, "It is removed from every item.", "Delete the label", () =>
      api.delete(pathOf(label)),
    );
  const columns: Column<Label>[] = [
    {
      title: "Label",
      cell: (label) => (
        <div style={{ width: "max-content", maxWidth: "16rem" }}>
          <LabelBadge label={label} />
        </div>
      ),
    },
    { title: "Meaning", fills: true, cell: ({ description }) => <Muted>{description}</Muted> },
    {
      title: "Items",
      cell: ({ name }) => (
        <Anchor component={OwnerLink} to={withQuery("/indicators", { label: name })}>
          Indicators
        </Anchor>
      ),
    },
    actionsColumn(
      (label) =>
        canEdit &&
        !findTlpLabel(label.name) && (
          <EditAndRemove name={label.name} edit={() => edit(label)} remove={() => remove(label)} />
        ),
    ),
  ];
  return (
    <Page
      title="Security labels"
      lead={`A TLP label hides an item from members with a lower clearance. Yours here is ${tlpName(clearance)}.`}
      actions={
        <IfEditor>
          <MainButton onClick={add}>New label</MainButton>
        </IfEditor>
      }
    >
      <Panel>
        <ListTable label="Security labels" list={list} columns={columns} rowKey={({ name }) => name} empty={null} />
      </Panel>
    </Page>
  );
}
