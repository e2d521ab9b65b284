// The fields of each type of item, for the forms that create and edit it.
import { TASK_STATUSES } from "../../../src/values/types/task-statuses.ts";
import type { Catalog } from "../api/types.ts";
import type { Field } from "../forms/field.ts";
import type { Kind } from "./item.ts";

export const nameField: Field = { name: "name", label: "Name", required: true };
export const descriptionField: Field = { name: "description", label: "Description", kind: "prose" };

export const scoreFields: Field[] = [
  { name: "rating", label: "Rating", kind: "number", min: 0, max: 5, placeholder: "0 to 5", half: true },
  { name: "confidence", label: "Confidence", kind: "number", min: 0, max: 100, placeholder: "0 to 100", half: true },
];

const taskFields: Field[] = [
  { name: "status", label: "Status", kind: "select", options: TASK_STATUSES, required: true, half: true },
  { name: "dueDate", label: "Due", kind: "time", half: true },
  { name: "assignee", label: "Assigned to", kind: "people" },
  descriptionField,
  { name: "reminderDate", label: "Reminder", kind: "time", half: true },
  { name: "escalationDate", label: "Escalation", kind: "time", half: true },
  { name: "escalatee", label: "Escalates to", kind: "people" },
];

const victimFields: Field[] = [
  { name: "org", label: "Organization", half: true },
  { name: "suborg", label: "Department", half: true },
  { name: "workLocation", label: "Location", half: true },
  { name: "nationality", label: "Nationality", half: true },
  descriptionField,
];

const fileName: Field = { name: "fileName", label: "File name", required: true };

/** These types record one piece of work or evidence, which has no other names. */
const RECORDS = ["Document", "Email", "Event", "Incident", "Report", "Signature"];

const otherNames: Field[] = [
  { name: "aliases", label: "Aliases", kind: "words", placeholder: "Type a name, then press Enter" },
  { name: "externalId", label: "External id", placeholder: "Such as T1566 or CVE-2024-3400" },
];

function groupFields({ incidentStatuses, signatureTypes }: Catalog, type: string): Field[] {
  const incident: Field[] = [
    {
      name: "status",
      label: "Status",
      kind: "select",
      options: incidentStatuses,
      required: type === "Incident",
      half: true,
    },
    { name: "eventDate", label: "Happened", kind: "time", required: true, half: true },
  ];
  const byType: Record<string, Field[]> = {
    Campaign: [{ name: "firstSeen", label: "First seen", kind: "time" }],
    Document: [fileName],
    Email: [
      { name: "from", label: "From", half: true },
      { name: "to", label: "To", half: true },
      { name: "subject", label: "Subject", required: true },
      { name: "header", label: "Header", kind: "code", required: true },
      { name: "body", label: "Body", kind: "code", required: true },
      { name: "score", label: "Score", kind: "number" },
    ],
    Event: incident,
    Incident: incident,
    Report: [fileName, { name: "publishDate", label: "Published", kind: "time" }],
    Signature: [
      { ...fileName, half: true },
      { name: "fileType", label: "Language", kind: "select", options: signatureTypes, required: true, half: true },
    ],
  };
  return [...(byType[type] ?? []), ...(RECORDS.includes(type) ? [] : otherNames)];
}

/** An item's fields, apart from its name or value. */
export function ownFields(catalog: Catalog, kind: Kind, type: string): Field[] {
  if (kind === "group") return groupFields(catalog, type);
  if (kind !== "indicator") return kind === "task" ? taskFields : victimFields;
  const size: Field[] = type === "File" ? [{ name: "size", label: "Size in bytes", kind: "number", min: 0 }] : [];
  return [...scoreFields, ...size, descriptionField];
}

/** Only these types of indicator can be private. */
export const canBePrivate = ({ privateIndicatorsEnabled }: Catalog, type: string) =>
  privateIndicatorsEnabled && ["Address", "EmailAddress", "File", "Host", "URL"].includes(type);

export const privateField: Field = {
  name: "privateFlag",
  label: "Private",
  kind: "switch",
  hint: "Only your organization sees it, and it is never exported.",
};

/** Values as the API takes them. */
export function toBody(values: Record<string, unknown>): Record<string, unknown> {
  const asPeople = (names: unknown) => (Array.isArray(names) ? names.map((userName) => ({ userName })) : undefined);
  return { ...values, assignee: asPeople(values.assignee), escalatee: asPeople(values.escalatee) };
}
