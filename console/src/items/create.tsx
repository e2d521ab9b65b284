import { useNavigate } from "react-router";
import type { Catalog, ItemFields } from "../api/types.ts";
import { useDialogs } from "../forms/dialogs.tsx";
import type { FormSpec } from "../forms/Form.tsx";
import { type Field, filled, listOf, textOf, type Values } from "../forms/field.ts";
import { capital } from "../lib/format.ts";
import { useOwner } from "../session/owner.tsx";
import { latestSession, useSession } from "../session/session.tsx";
import { notifyDone } from "../ui/notify.ts";
import { assignmentWarning } from "./access-warnings.tsx";
import { ExistingIndicator, findIndicator } from "./existing.tsx";
import { canBePrivate, nameField, ownFields, privateField, toBody } from "./fields.ts";
import { type Item, type Kind, listPath, shownName, slotsOf, toItem, typesOf } from "./item.ts";

function valueFields(catalog: Catalog, type: string): Field[] {
  const slots = slotsOf(catalog, type);
  return slots.map(({ field, label, expected, required, choices }) => ({
    name: field,
    label: slots.length === 1 ? "Value" : label,
    required,
    ...(choices ? { kind: "select", options: choices } : { hint: `${capital(expected)}.` }),
  }));
}

/** Fields that are asked for only at creation, because they are never shown again or have a panel of their own. */
function firstTimeFields(catalog: Catalog, kind: Kind, type: string, values: Values): Field[] {
  if (kind === "indicator") return canBePrivate(catalog, type) ? [privateField] : [];
  if (type === "Signature") return [{ name: "fileText", label: "Rule", kind: "code", required: true }];
  if (type !== "Document" && type !== "Report") return [];
  const malware: Field = {
    name: "malware",
    label: "It holds malware",
    kind: "switch",
    hint: "The file must then be a zip with a password.",
  };
  return values.malware
    ? [malware, { name: "password", label: "The zip's password", required: true, secret: true }]
    : [malware];
}

function fieldsToCreate(catalog: Catalog, kind: Kind, values: Values): Field[] {
  const type = textOf(values.type);
  const options = typesOf(catalog, kind).map(({ name }) => name);
  const typeField: Field[] =
    options.length > 0 ? [{ name: "type", label: "Type", kind: "select", options, required: true }] : [];
  const naming = kind === "indicator" ? valueFields(catalog, type) : [nameField];
  return [...typeField, ...naming, ...ownFields(catalog, kind, type), ...firstTimeFields(catalog, kind, type, values)];
}

/** Asks for a new item, and then opens its page. With `linkTo`, the two are linked. */
export function useCreate() {
  const session = useSession();
  const owner = useOwner();
  const { api, isMember } = owner;
  const dialogs = useDialogs();
  const navigate = useNavigate();
  // A type may be added or changed while the dialog is open.
  const catalogNow = () => (latestSession() ?? session).catalog;

  async function reviewIndicator(values: Values, linkTo?: Item) {
    const catalog = catalogNow();
    const stored = await findIndicator(api, catalog, values);
    const fields = fieldsToCreate(catalog, "indicator", values);
    return stored && <ExistingIndicator {...{ catalog, stored, fields, values, linkTo }} />;
  }

  return (kind: Kind, initial: Values = {}, linkTo?: Item) => {
    const defaults: Record<Kind, Values> = {
      indicator: { type: "Host" },
      group: { type: "Incident", status: "New", eventDate: `${new Date().toISOString().slice(0, 16)}:00Z` },
      task: { status: "Not Started", assignee: isMember ? [session.user.userName] : [] },
      victim: {},
    };
    const checks: Partial<Record<Kind, Partial<FormSpec>>> = {
      indicator: { review: (values) => reviewIndicator(values, linkTo), actionAfterReview: "Update the indicator" },
      task: {
        review: ({ assignee, escalatee }) => assignmentWarning(owner, [...listOf(assignee), ...listOf(escalatee)]),
        actionAfterReview: "Create it anyway",
      },
    };
    dialogs.form(`New ${kind}`, {
      fields: (values) => fieldsToCreate(catalogNow(), kind, values),
      initial: { ...defaults[kind], ...filled(initial) },
      draftId: JSON.stringify(initial),
      action: `Create the ${kind}`,
      ...checks[kind],
      async submit(values) {
        const catalog = catalogNow();
        const stored = kind === "indicator" ? await findIndicator(api, catalog, values) : undefined;
        const body = toBody({ ...filled(values), ...(stored?.fields.active === false && { active: true }) });
        const created = await api.post<ItemFields>(listPath(catalog, kind, textOf(values.type)), body, {
          linkTo: linkTo?.id,
        });
        const item = toItem(catalog, kind, created);
        // Whoever adds indicators to an incident goes on working in the incident.
        if (linkTo && kind === "indicator") notifyDone(`${shownName(item)} is linked.`);
        else await navigate(item.href);
      },
    });
  };
}
