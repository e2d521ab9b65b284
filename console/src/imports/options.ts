// What an import or a feed can be told about its values.
import type { Catalog } from "../api/types.ts";
import type { Field } from "../forms/field.ts";
import { scoreFields } from "../items/fields.ts";

export const markingFields: Field[] = [
  { name: "tag", label: "Tags", kind: "tags", placeholder: "Press Enter after each" },
  { name: "label", label: "Security label", kind: "label", placeholder: "None", half: true },
  { name: "expires", label: "Expires after", placeholder: "Never, or 30d, 12h", half: true },
  ...scoreFields,
];

export const readingFields = ({ indicatorTypes }: Catalog): Field[] => [
  {
    name: "type",
    label: "Type of the values",
    kind: "select",
    options: indicatorTypes.map(({ name }) => name),
    placeholder: "Detect",
    half: true,
  },
  { name: "format", label: "Format", placeholder: "Detect, or csv, list, prose", half: true },
  { name: "column", label: "Columns to read", kind: "tags", placeholder: "Detect, or their names or numbers" },
  { name: "encoding", label: "Encoding", placeholder: "Detect", half: true },
  {
    name: "dateOrder",
    label: "Order in dates",
    kind: "select",
    options: [
      { value: "dmy", label: "Day first" },
      { value: "mdy", label: "Month first" },
    ],
    placeholder: "Detect",
    half: true,
  },
];
