import { useList } from "../../api/hooks.ts";
import type { Attribute, AttributeType, Label } from "../../api/types.ts";
import { useDialogs } from "../../forms/dialogs.tsx";
import { type Field, listOf, type Values } from "../../forms/field.ts";
import { IfEditor, useOwner } from "../../session/owner.tsx";
import { LabelBadge } from "../../ui/badges.tsx";
import { EditAndRemove, SmallButton } from "../../ui/buttons.tsx";
import { Hint } from "../../ui/Empty.tsx";
import { Panel, RowHead } from "../../ui/Panel.tsx";
import { Time } from "../../ui/Time.tsx";
import { hiddenFromMe, warningOf } from "../access-warnings.tsx";
import type { Item } from "../item.ts";

function valueField(type?: AttributeType): Field {
  const { description, validationRule: rule } = type ?? {};
  const field = { name: "value", label: "Value", required: true, hint: description };
  return rule?.type === "SelectOne"
    ? { ...field, kind: "select", options: [...new Set(rule.text.split(";").map((choice) => choice.trim()))] }
    : { ...field, kind: "prose" };
}

function useAttributeDialogs(item: Item) {
  const owner = useOwner();
  const { api, canEdit } = owner;
  const dialogs = useDialogs();
  const types =
    useList<AttributeType>("/types/attributeTypes", { includes: "validationRule" }, { enabled: canEdit }).data?.rows ??
    [];
  const labels = useList<Label>("/securityLabels", {}, { enabled: canEdit }).data?.rows ?? [];
  const all = `${item.path}/attributes`;
  const fieldsFor = (typeName: unknown): Field[] => [
    valueField(types.find(({ name }) => name === typeName)),
    { name: "source", label: "Source", half: true },
    {
      name: "labels",
      label: "Security labels",
      kind: "selectMany",
      options: labels.map(({ name }) => name),
      half: true,
    },
  ];
  const review = async ({ labels }: Values) => warningOf(hiddenFromMe(owner, listOf(labels), "this attribute"));
  return {
    add: () =>
      dialogs.form("Add an attribute", {
        fields: ({ type }) => [
          { name: "type", label: "Type", kind: "select", required: true, options: types.map(({ name }) => name) },
          ...fieldsFor(type),
        ],
        initial: { type: "Additional Analysis and Context" },
        action: "Add the attribute",
        review,
        submit: ({ labels, ...values }) => api.post(all, { ...values, addLabels: labels }),
      }),
    edit({ id, type, value, source, securityLabel = [] }: Attribute) {
      const before = securityLabel.map(({ name }) => name);
      dialogs.form(`Edit ${type}`, {
        fields: fieldsFor(type),
        stored: { value, source, labels: before },
        latest: () => api.one<Attribute>("GET", `${all}/${id}`).then(({ value, source }) => ({ value, source })),
        action: "Save",
        review,
        submit({ labels = before, ...changes }) {
          const addLabels = listOf(labels).filter((name) => !before.includes(name));
          const removeLabels = before.filter((name) => !listOf(labels).includes(name));
          return api.change(`${all}/${id}`, { ...changes, addLabels, removeLabels });
        },
      });
    },
    remove: ({ id, type }: Attribute) =>
      dialogs.confirm(`Delete this ${type}?`, "This cannot be undone.", "Delete", () => api.delete(`${all}/${id}`)),
  };
}

export function Attributes({ item }: { item: Item }) {
  const { add, edit, remove } = useAttributeDialogs(item);
  const attributes = item.fields.attribute ?? [];
  return (
    <Panel
      title="Attributes"
      count={attributes.length}
      actions={
        <IfEditor>
          <SmallButton onClick={add}>Add an attribute</SmallButton>
        </IfEditor>
      }
    >
      {attributes.length === 0 && <Hint>None yet. Attributes hold analysis, aliases, dates and other context.</Hint>}
      <div className="rows">
        {attributes.map((attribute) => (
          <div key={attribute.id}>
            <RowHead
              title={
                <>
                  {attribute.type}
                  {attribute.securityLabel?.map((label) => (
                    <LabelBadge key={label.name} label={label} short />
                  ))}
                </>
              }
              note={
                <>
                  {attribute.source && `${attribute.source} · `}
                  <Time at={attribute.lastModified} />
                </>
              }
            >
              <IfEditor>
                <EditAndRemove
                  name={`the attribute ${attribute.type}`}
                  edit={() => edit(attribute)}
                  remove={() => remove(attribute)}
                />
              </IfEditor>
            </RowHead>
            <div className="prose">{attribute.value}</div>
          </div>
        ))}
      </div>
    </Panel>
  );
}
