// The STIX 2.1 objects of what did not come as STIX. What STIX has no property for goes into `x_threatkeep_` ones.
import { findTlpLabel } from "../../../values/access.ts";
import { type JsonObject, textOf } from "../../reading/json-values.ts";
import { GROUP_TYPES, stixTypeIn } from "../stix2-groups.ts";
import { formatMillis, markingsAt, STIX_VERSION, stix2Indicator, unlessEmpty, versionOf } from "../write-stix2.ts";
import type { OwnGroup, OwnIndicator, OwnRelationship } from "./records.ts";

const STIX_TYPES = new Map([...GROUP_TYPES].map(([stixType, type]) => [type, stixType])).set("Signature", "indicator");

/** A type that STIX lacks is a grouping. But a Threat that the first release made of malware is malware again. */
export const stixTypeOf = ({ type, xid }: { type: string; xid: string | null }) =>
  STIX_TYPES.get(type) ?? (type === "Threat" && xid?.startsWith("malware--") ? "malware" : "grouping");

/** Whether objects of this type list what they hold. Any other has a relationship to each thing that it is linked to. */
export const holdsMembers = (stixType: string) => stixType === "report" || stixType === "grouping";

const WITH_ALIASES = new Set([
  "attack-pattern",
  "campaign",
  "infrastructure",
  "intrusion-set",
  "malware",
  "threat-actor",
  "tool",
]);

export const aliasFieldOf = (stixType: string) => (WITH_ALIASES.has(stixType) ? "aliases" : "x_threatkeep_aliases");

/** The properties that STIX requires of the object's type, with the values that claim the least. */
export function requiredOf(object: JsonObject): JsonObject {
  const { type, id, name, created, country, latitude } = object;
  if (type === "indicator") return { pattern_type: "stix", valid_from: created };
  if (type === "relationship") return { relationship_type: "related-to" };
  if (type === "malware") return { is_family: name !== undefined };
  if (type === "location") return country || latitude !== undefined ? {} : { region: name ?? "unknown" };
  if (type === "grouping") return { context: "unspecified" };
  if (type === "report") return { name: id, published: created };
  return GROUP_TYPES.has(textOf(type)) ? { name: id } : {};
}

const common = (own: OwnGroup | OwnRelationship) => ({
  type: stixTypeIn(own.id),
  spec_version: STIX_VERSION,
  id: own.id,
  created: formatMillis(own.dateAdded),
  modified: versionOf(own),
});

/** Where other programs look for an id of this form. */
function catalogueOf(externalId: string): string {
  if (/^CVE-\d{4}-(0\d{3}|[1-9]\d{3,})$/.test(externalId)) return "cve";
  if (/^CAPEC-\d+$/.test(externalId)) return "capec";
  return /^(T|TA|G|S|M|C)\d{4}(\.\d{3})?$/.test(externalId) ? "mitre-attack" : "unspecified";
}

/** The schema keeps ids that start like a CVE's or a CAPEC's for those catalogues, so a malformed one is only described. */
function referenceTo(externalId: string): JsonObject {
  const source_name = catalogueOf(externalId);
  const isMalformed = source_name === "unspecified" && /^(CVE|CAPEC)-/.test(externalId);
  return { source_name, [isMalformed ? "description" : "external_id"]: externalId };
}

export function groupObject(group: OwnGroup): JsonObject {
  const { name, externalId, fields, labels, level } = group;
  const type = stixTypeIn(group.id);
  const hasFields = Object.keys(fields).length > 0;
  const object: JsonObject = {
    ...common(group),
    name,
    description: group.description,
    revoked: group.isRevoked || undefined,
    [aliasFieldOf(type)]: group.aliases,
    published: fields.publishDate,
    first_seen: fields.firstSeen,
    ...(type === "indicator" && {
      pattern: group.text ?? "",
      pattern_type: textOf(fields.fileType)
        .toLowerCase()
        .replace(/^splunk.*/, "spl"),
    }),
    object_refs: unlessEmpty(group.members),
    labels: unlessEmpty(group.tags),
    external_references: externalId && [referenceTo(externalId)],
    object_marking_refs: level > 0 || labels.some(findTlpLabel) ? markingsAt(level) : undefined,
    x_threatkeep_type: group.type,
    x_threatkeep_external_id: externalId,
    x_threatkeep_fields: hasFields ? fields : undefined,
    x_threatkeep_attributes: unlessEmpty(group.attributes),
    x_threatkeep_security_labels: unlessEmpty(labels),
  };
  for (const [property, value] of Object.entries(requiredOf(object))) object[property] ??= value;
  return object;
}

export const indicatorObject = (indicator: OwnIndicator): JsonObject => ({
  ...stix2Indicator(indicator),
  indicator_types: indicator.verdict === "benign" ? ["benign"] : undefined,
  x_threatkeep_verdict: indicator.verdict === "malicious" ? undefined : indicator.verdict,
  x_threatkeep_attributes: unlessEmpty(indicator.attributes),
});

export const relationshipObject = (relationship: OwnRelationship): JsonObject => ({
  ...common(relationship),
  relationship_type: relationship.type,
  source_ref: relationship.sourceId,
  target_ref: relationship.targetId,
  object_marking_refs: relationship.level > 0 ? markingsAt(relationship.level) : undefined,
  x_threatkeep_association: relationship.association,
});
