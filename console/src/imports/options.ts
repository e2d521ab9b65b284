// What an import or a feed can be told about its values.
import { RELIABILITIES } from "../../../src/values/verdicts.ts";
import type { Catalog } from "../api/types.ts";
import { DATE_ORDER_CHOICES, OPTION_LABELS } from "../api/wording.ts";
import type { Field } from "../forms/field.ts";
import { scoreFields } from "../items/fields.ts";
import { verdictField } from "../sources/decisions.ts";

export const markingFields: Field[] = [
  { name: "tag", label: "Tags", kind: "tags", placeholder: "Press Enter after each" },
  { name: "label", label: "Security label", kind: "label", placeholder: "None", half: true },
  { name: "expires", label: "Expires after", placeholder: "Never, or 30d, 12h", half: true },
  { ...verdictField, placeholder: "As it says", half: true },
  {
    name: "reliability",
    label: "Reliability (A is best)",
    kind: "select",
    options: RELIABILITIES,
    placeholder: "C",
    half: true,
  },
  ...scoreFields,
];

export const readingFields = ({ indicatorTypes }: Catalog): Field[] => [
  {
    name: "type",
    label: OPTION_LABELS.type,
    kind: "select",
    options: indicatorTypes.map(({ name }) => name),
    placeholder: "Detect",
    half: true,
  },
  { name: "format", label: OPTION_LABELS.format, placeholder: "Detect, or csv, list, prose", half: true },
  { name: "column", label: OPTION_LABELS.column, kind: "tags", placeholder: "Detect, or their names or numbers" },
  { name: "encoding", label: OPTION_LABELS.encoding, placeholder: "Detect", half: true },
  {
    name: "dateOrder",
    label: OPTION_LABELS.dateOrder,
    kind: "select",
    options: DATE_ORDER_CHOICES,
    placeholder: "Detect",
    half: true,
  },
];
