import { CLEARANCES, levelOf } from "../../../src/values/access.ts";
import { useDialogs } from "../forms/dialogs.tsx";
import { type Field, textOf } from "../forms/field.ts";
import { tlpName } from "../lib/format.ts";
import { useOwner } from "../session/owner.tsx";

const filtersField: Field = {
  name: "filters",
  label: "Only the indicators that pass these filters",
  placeholder: "confidence>50,tag=phishing",
  hint: "Leave it empty for all of them.",
};

/** The browser saves the bundle as the server writes it, so it may be of any size. */
export function useStixExport() {
  const { api, name, clearance } = useOwner();
  const dialogs = useDialogs();
  const options = CLEARANCES.slice(0, levelOf(clearance) + 1).map((value) => ({ value, label: tlpName(value) }));
  return ({ group, filters }: { group?: number; filters?: string }) =>
    dialogs.form("Export as STIX 2.1", {
      lead: `The bundle holds ${group ? "this group and what is linked to it" : `the groups, indicators and relationships of ${name}`}. Private indicators are left out.`,
      fields: [{ name: "clearance", label: "Up to", kind: "select", options, required: true }, filtersField],
      initial: { clearance, filters },
      action: "Download",
      async submit(values) {
        const query = { group, clearance: textOf(values.clearance), filters: textOf(values.filters) || undefined };
        // A download cannot show a refusal, so the filters are tried first.
        await api.list("/indicators", { filters: query.filters, resultLimit: 0 });
        Object.assign(document.createElement("a"), { href: api.url("/export", query), download: "" }).click();
      },
    });
}
