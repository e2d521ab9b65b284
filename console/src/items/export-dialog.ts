import { CLEARANCES, levelOf } from "../../../src/values/access.ts";
import type { ItemSelection } from "../../../src/values/terms/bulk-actions.ts";
import { useDialogs } from "../forms/dialogs.tsx";
import { type Field, textOf } from "../forms/field.ts";
import { counted, tlpName } from "../lib/format.ts";
import { useOwner } from "../session/owner.tsx";

const filtersField: Field = {
  name: "filters",
  label: "Only the indicators that pass these filters",
  placeholder: "confidence>50,tag=phishing",
  hint: "Leave it empty for all of them.",
};

/** A list that is filtered. */
export interface ShownList {
  selection: Omit<ItemSelection, "all" | "ids">;
  total?: number;
}

function contentsOf(owner: string, hasGroups: boolean, group?: number, list?: ShownList): string {
  if (group) return "this group and what is linked to it";
  if (!list && !hasGroups) return `all the events and indicators of ${owner}`;
  if (!list) return `all the groups, indicators and relationships of ${owner}, including inactive indicators`;
  const {
    selection: { kind },
    total,
  } = list;
  const items = `the ${total === undefined ? `${kind}s` : counted(total, kind)} of this list`;
  if (!hasGroups) return kind === "group" ? `the events among ${items}` : items;
  return kind === "group" ? `${items}, and the relationships among them` : `${items}, with the groups that are linked`;
}

const formatField: Field = {
  name: "format",
  label: "Format",
  kind: "select",
  required: true,
  options: [
    { value: "misp", label: "One JSON file" },
    { value: "misp-feed", label: "A feed's folder, in a zip" },
  ],
};

const STANDARDS = {
  stix2: { title: "Export as STIX 2.1", holder: "The bundle holds", fields: [] },
  misp: { title: "Export as MISP events", holder: "The events hold", fields: [formatField] },
};

/** The browser saves the file as the server writes it, so it may be of any size. */
export function useExport() {
  const { api, name, clearance } = useOwner();
  const dialogs = useDialogs();
  const options = CLEARANCES.slice(0, levelOf(clearance) + 1).map((value) => ({ value, label: tlpName(value) }));
  return (format: keyof typeof STANDARDS, { group, list }: { group?: number; list?: ShownList }) =>
    dialogs.form(STANDARDS[format].title, {
      lead: `${STANDARDS[format].holder} ${contentsOf(name, format === "stix2", group, list)}. Private indicators are left out, and so is what is labelled above “Up to”.`,
      fields: [
        ...STANDARDS[format].fields,
        { name: "clearance", label: "Up to", kind: "select", options, required: true },
        ...(list ? [] : [filtersField]),
      ],
      initial: { clearance, format },
      draftId: `${format} ${group}`,
      action: "Download",
      async submit(values) {
        const filters = textOf(values.filters) || undefined;
        // A download cannot show a refusal, so the filters are tried first.
        await api.list("/indicators", { filters, resultLimit: 0 });
        const query = {
          format: textOf(values.format) || format,
          group,
          clearance: textOf(values.clearance),
          filters,
          ...list?.selection,
        };
        Object.assign(document.createElement("a"), { href: api.url("/export", query), download: "" }).click();
      },
    });
}
