import type { z } from "zod";
import { invalid, notFound } from "../errors.ts";
import { flag, integer, line, oneOf, text, time } from "../fields.ts";
import { fieldsOf } from "../items.ts";
import { quote, sameName } from "../text.ts";
import { formatTime } from "../time.ts";

export interface GroupType {
  name: string;
  branch: string;
  entity: string;
  /** The type's own fields, apart from `name`. */
  fields: Record<string, z.ZodType<string | number | boolean>>;
  requiredOnCreate?: readonly string[];
  requiredOnUpdate?: readonly string[];
  /** The default values of a new group. */
  defaults?: Record<string, string | boolean>;
  /** The media type of its download, if it holds a file. */
  contentType?: "application/octet-stream" | "text/plain";
}

export const INCIDENT_STATUSES = [
  "New",
  "Open",
  "Stalled",
  "Containment Achieved",
  "Restoration Achieved",
  "Incident Reported",
  "Closed",
  "Rejected",
  "Deleted",
] as const;
/** The statuses that tcex gives an event. They are taken only where `takesExtraEventStatuses` allows. */
export const SDK_EVENT_STATUSES = ["Needs Review", "False Positive", "No Further Action", "Escalated"] as const;
const DOCUMENT_STATUSES = ["Success", "Awaiting Upload", "In Progress", "Failed", "None"] as const;

const SPL = "Splunk Search Processing Language (SPL)";
export const SIGNATURE_FILE_TYPES = [
  "Snort",
  "Suricata",
  "YARA",
  "ClamAV",
  "OpenIOC",
  "CybOX",
  "Bro",
  "Regex",
  SPL,
  "SPL",
] as const;

export const groupName = line(500);
export const xid = line(255);

/** The longest mail or signature that a request or a record may hold. */
export const LONG_TEXT = 10_000_000;
const incidentFields = { eventDate: time, status: oneOf(INCIDENT_STATUSES) };
const fileFields = {
  fileName: line(500),
  fileSize: integer(),
  malware: flag,
  password: text(1000),
  status: oneOf(DOCUMENT_STATUSES),
};
const holdsFile = {
  requiredOnCreate: ["fileName"],
  defaults: { status: "Awaiting Upload" },
  contentType: "application/octet-stream",
} as const;

export const groupTypes: readonly GroupType[] = [
  { name: "Adversary", branch: "adversaries", entity: "adversary", fields: {} },
  { name: "Campaign", branch: "campaigns", entity: "campaign", fields: { firstSeen: time } },
  { name: "Document", branch: "documents", entity: "document", fields: fileFields, ...holdsFile },
  {
    name: "Email",
    branch: "emails",
    entity: "email",
    fields: {
      to: text(),
      from: text(),
      subject: text(),
      header: text(LONG_TEXT),
      body: text(LONG_TEXT),
      score: integer(-1_000_000, 1_000_000),
    },
    requiredOnCreate: ["subject", "header", "body"],
  },
  { name: "Event", branch: "events", entity: "event", fields: incidentFields, requiredOnCreate: ["eventDate"] },
  {
    name: "Incident",
    branch: "incidents",
    entity: "incident",
    fields: incidentFields,
    requiredOnCreate: ["eventDate"],
    defaults: { status: "New" },
  },
  { name: "Intrusion Set", branch: "intrusionSets", entity: "intrusionSet", fields: {} },
  { name: "Report", branch: "reports", entity: "report", fields: { ...fileFields, publishDate: time }, ...holdsFile },
  {
    name: "Signature",
    branch: "signatures",
    entity: "signature",
    fields: { fileName: line(500), fileType: oneOf(SIGNATURE_FILE_TYPES), fileText: text(LONG_TEXT) },
    requiredOnCreate: ["fileName", "fileType", "fileText"],
    requiredOnUpdate: ["name", "fileName", "fileType"],
    contentType: "text/plain",
  },
  { name: "Threat", branch: "threats", entity: "threat", fields: {} },
];

/** By name or entity key, in any letter case. */
const findGroupType = (name: string) =>
  groupTypes.find((type) => sameName(type.name, name) || sameName(type.entity, name));

export function groupTypeNamed(name: string): GroupType {
  const type = findGroupType(name);
  if (type) return type;
  throw invalid(`type must be one of: ${groupTypes.map((known) => known.name).join(", ")}; got ${quote(name)}.`);
}

export function groupTypeAtBranch(branch: string): GroupType {
  const type = groupTypes.find((known) => sameName(known.branch, branch));
  if (type) return type;
  const branches = groupTypes.map((known) => known.branch).join(", ");
  throw notFound(`no group type has the path ${quote(branch)}. The paths are: ${branches}.`);
}

/** The fields of a group's type as they are shown: never its password, and not its file. */
export function shownFields(item: { type: string; fields: string | null }): Record<string, unknown> {
  const { password: _secret, ...stored } = fieldsOf(item);
  const entries = Object.entries(groupTypeNamed(item.type).fields).flatMap(([name, schema]) => {
    const value = stored[name];
    return value === undefined ? [] : [[name, schema === time ? formatTime(Number(value)) : value]];
  });
  return Object.fromEntries(entries);
}
