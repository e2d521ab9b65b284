import { Badge } from "@mantine/core";
import type * as schema from "../../../src/features/types/schema.ts";
import { MAX_ATTRIBUTE_LENGTH } from "../../../src/values/types/attribute-length.ts";
import { useList } from "../api/hooks.ts";
import { path } from "../api/http.ts";
import type { AttributeType } from "../api/types.ts";
import { useDialogs } from "../forms/dialogs.tsx";
import { type Field, filled, textOf, type Values } from "../forms/field.ts";
import { descriptionField, nameField } from "../items/fields.ts";
import { useOwner } from "../session/owner.tsx";
import { EditAndRemove, SmallButton } from "../ui/buttons.tsx";
import { actionsColumn, type Column, ListTable } from "../ui/DataTable.tsx";
import { Muted } from "../ui/Facts.tsx";
import { Panel } from "../ui/Panel.tsx";

/** One catalog of types, of which an administrator can add more. */
interface TypeCatalog<T> {
  title: string;
  noun: string;
  /** Under /types and /admin. */
  resource: string;
  columns: Column<T>[];
  fields: Field[];
  defaults: Values;
  isBuiltIn(type: T): boolean;
  toValues(type: T): Values;
  /** `values` are those to send, and `all` are those of the whole form. */
  toBody(values: Values, all: Values): object;
}

/** The administrators' routes always give these fields. */
type IndicatorType = schema.IndicatorType & Required<Pick<schema.IndicatorType, "valueFields" | "regexes" | "builtIn">>;

const indicatorTypes: TypeCatalog<IndicatorType> = {
  title: "Indicator types",
  noun: "indicator type",
  resource: "indicatorTypes",
  columns: [
    { title: "Value fields", fills: true, cell: ({ valueFields }) => <Muted>{valueFields.join(", ")}</Muted> },
    {
      title: "API path",
      optional: true,
      cell: ({ apiBranch }) => <span className="value">/v2/indicators/{apiBranch}</span>,
    },
  ],
  fields: [
    { ...nameField, placeholder: "JA3 Fingerprint" },
    { name: "branch", label: "Word in API paths", required: true, placeholder: "ja3s", half: true },
    { name: "entity", label: "Key in API answers", required: true, placeholder: "ja3", half: true },
    {
      name: "labels",
      label: "Value fields",
      kind: "tags",
      required: true,
      hint: "Give one to three names. Press Enter after each.",
    },
    {
      name: "casePreference",
      label: "Letter case",
      kind: "select",
      required: true,
      options: ["sensitive", "lower", "upper"],
      half: true,
    },
    { name: "regex", label: "Pattern (RE2)", placeholder: "Any text", half: true },
  ],
  defaults: { casePreference: "sensitive" },
  isBuiltIn: ({ builtIn }) => builtIn,
  toValues: ({ name, apiBranch, apiEntity, valueFields, casePreference, regexes }) => ({
    name,
    branch: apiBranch,
    entity: apiEntity,
    labels: valueFields,
    casePreference,
    regex: regexes[0],
  }),
  toBody: (values) => values,
};

const attributeTypes: TypeCatalog<AttributeType> = {
  title: "Attribute types",
  noun: "attribute type",
  resource: "attributeTypes",
  columns: [{ title: "Description", fills: true, cell: ({ description }) => <Muted>{description}</Muted> }],
  fields: [
    { ...nameField, half: true },
    {
      name: "maxLength",
      label: "Most characters",
      kind: "number",
      min: 1,
      placeholder: "No limit of its own",
      half: true,
    },
    descriptionField,
    {
      name: "rule",
      label: "Rule",
      kind: "select",
      required: true,
      options: [
        { value: "SelectOne", label: "Choices, between semicolons" },
        { value: "Regex", label: "Pattern (RE2)" },
      ],
      half: true,
    },
    { name: "text", label: "Choices or pattern", placeholder: "Any text", half: true },
  ],
  defaults: { rule: "SelectOne" },
  isBuiltIn: ({ system }) => system,
  toValues: ({ name, description, maxLength, validationRule }) => ({
    name,
    description,
    maxLength: maxLength === MAX_ATTRIBUTE_LENGTH ? undefined : maxLength,
    rule: validationRule?.type ?? "SelectOne",
    text: validationRule?.text,
  }),
  toBody: ({ rule, text, ...values }, all) => ({
    ...values,
    validationRule:
      (rule ?? text) === undefined ? undefined : { name: all.name, type: all.rule, text: textOf(all.text) },
  }),
};

function CatalogPanel<T extends { name: string }>({
  title,
  noun,
  resource,
  columns,
  fields,
  defaults,
  isBuiltIn,
  toValues,
  toBody,
}: TypeCatalog<T>) {
  const { api } = useOwner();
  const dialogs = useDialogs();
  const list = useList<T>(`/admin/${resource}`, { includeBuiltIn: true });
  const at = ({ name }: T) => path`/admin/${resource}/${name}`;
  const add = () =>
    dialogs.form(`New ${noun}`, {
      fields,
      initial: defaults,
      action: "Add the type",
      submit: (values) => api.post(`/admin/${resource}`, toBody(filled(values), values)),
    });
  const edit = (type: T) =>
    dialogs.form(`Edit ${type.name}`, {
      fields,
      stored: toValues(type),
      action: "Save",
      submit: (changes, all) => api.change(at(type), toBody(changes, all)),
    });
  const remove = (type: T) =>
    dialogs.confirm(
      `Remove ${type.name}?`,
      "Only a type that no item or exclusion uses can be removed. Block lists drop it, unless it is their only type.",
      "Remove the type",
      () => api.delete(at(type)),
    );
  const all: Column<T>[] = [
    { title: "Name", cell: ({ name }) => name },
    ...columns,
    actionsColumn((type) =>
      isBuiltIn(type) ? (
        <Badge color="gray" miw="max-content">
          Built in
        </Badge>
      ) : (
        <EditAndRemove name={type.name} edit={() => edit(type)} remove={() => remove(type)} />
      ),
    ),
  ];
  return (
    <Panel title={title} actions={<SmallButton onClick={add}>New {noun}</SmallButton>}>
      <ListTable label={title} list={list} columns={all} rowKey={({ name }) => name} empty={null} />
    </Panel>
  );
}

export const Types = () => (
  <>
    <CatalogPanel {...indicatorTypes} />
    <CatalogPanel {...attributeTypes} />
  </>
);
