import type { z } from "zod";
import { invalid, notFound } from "../errors.ts";
import { flag, integer, line, listOf, oneOf, scalar, text, time } from "../fields.ts";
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
  /** It is a thing in the world that many sources describe, so imported groups of one name are one group. */
  joinsByName?: boolean;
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

export const MAX_ALIASES = 1000;
export const aliases = listOf(groupName, MAX_ALIASES);

/** An empty text takes the id away. */
export const externalId = scalar("one line of at most 100 characters", { type: "string", maxLength: 100 }, (input) =>
  input === "" ? input : line(100).safeParse(input).data,
);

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

const joining = (name: string, branch: string, entity: string, fields: GroupType["fields"] = {}): GroupType => ({
  name,
  branch,
  entity,
  fields,
  joinsByName: true,
});

/** The types that the API's specification names. */
export const specifiedGroupTypes: readonly GroupType[] = [
  joining("Adversary", "adversaries", "adversary"),
  joining("Campaign", "campaigns", "campaign", { firstSeen: time }),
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
  joining("Intrusion Set", "intrusionSets", "intrusionSet"),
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

export const groupTypes: readonly GroupType[] = [
  ...specifiedGroupTypes,
  joining("Malware", "malware", "malware"),
  joining("Tool", "tools", "tool"),
  joining("Attack Pattern", "attackPatterns", "attackPattern"),
  joining("Vulnerability", "vulnerabilities", "vulnerability"),
  joining("Tactic", "tactics", "tactic"),
  joining("Course of Action", "coursesOfAction", "courseOfAction"),
  joining("Infrastructure", "infrastructure", "infrastructure"),
  joining("Identity", "identities", "identity"),
  joining("Location", "locations", "location"),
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

/** What a group of any type is also known as, such as "Voodoo Bear" and "G0034". */
export function otherNamesOf(item: { fields: string | null }): { aliases?: string[]; externalId?: string } {
  const { aliases, externalId } = fieldsOf(item) as { aliases?: string[]; externalId?: string };
  return { ...(aliases && { aliases }), ...(externalId && { externalId }) };
}

/** Every source of the group has taken it back. */
export const isRevokedGroup = (item: { fields: string | null }) => fieldsOf(item).revoked === 1;

/** A group's other names, and the fields of its type, as they are shown: never its password, and not its file. */
export function shownFields(item: { type: string; fields: string | null }): Record<string, unknown> {
  const { password: _secret, ...stored } = fieldsOf(item);
  const entries = Object.entries(groupTypeNamed(item.type).fields).flatMap(([name, schema]) => {
    const value = stored[name];
    return value === undefined ? [] : [[name, schema === time ? formatTime(Number(value)) : value]];
  });
  return { ...otherNamesOf(item), ...Object.fromEntries(entries) };
}
