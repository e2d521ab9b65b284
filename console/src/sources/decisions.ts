// A person's decision about an indicator, which outranks every source until it is handed back.
import { STATED_VERDICTS } from "../../../src/values/verdicts.ts";
import { useDialogs } from "../forms/dialogs.tsx";
import { type Field, filled } from "../forms/field.ts";
import { descriptionField, scoreFields } from "../items/fields.ts";
import { type Item, shownName } from "../items/item.ts";
import { capital } from "../lib/format.ts";
import { useOwner } from "../session/owner.tsx";
import { useSession } from "../session/session.tsx";

export const verdictField: Field = {
  name: "verdict",
  label: "Verdict",
  kind: "select",
  options: STATED_VERDICTS.map((value) => ({ value, label: capital(value) })),
};

export function useDecisions() {
  const { api } = useOwner();
  const { indicatorTypes } = useSession().catalog;
  const dialogs = useDialogs();
  // A custom type from the first release may use the name `verdict` for one of its values.
  const takesVerdict = ({ type }: Item) =>
    !indicatorTypes.find(({ name }) => name === type)?.slots.some(({ field }) => field === "verdict");
  return {
    /** Scores alone settle no dispute, so the queue of disputes asks for a verdict. */
    decide: (item: Item, { needsVerdict = false } = {}) =>
      dialogs.form("Decide", {
        lead: `${shownName(item)}\n\nWhat you fill in outranks every source. What you leave empty stays as it is. Only malicious values are blocked.`,
        fields: [
          ...(takesVerdict(item) ? [{ ...verdictField, required: needsVerdict }] : []),
          ...scoreFields,
          descriptionField,
        ],
        draftId: String(item.id),
        action: "Save the decision",
        async submit(values) {
          const decision = filled(values);
          if (Object.keys(decision).length === 0) throw new Error("Fill in at least one field.");
          await api.put(item.path, decision);
        },
      }),
    handBack: (item: Item) =>
      dialogs.confirm(
        "Let the sources decide?",
        "The verdict, scores and description that people gave are withdrawn. This can put the value on a block list, or take it off.",
        "Hand the decision back",
        () => api.delete(`${item.path}/overrides`),
      ),
  };
}
