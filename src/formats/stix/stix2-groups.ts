// The STIX 2 objects that are groups.
import { oneLine, storable } from "../../io/text.ts";
import { groupTypes, LONG_TEXT, MAX_ALIASES, SIGNATURE_FILE_TYPES } from "../../values/types/group-types.ts";
import type { Findings, FoundGroup } from "../reading/findings.ts";
import { type JsonObject, listOf, objectOf, textOf, textsOf } from "../reading/json-values.ts";
import { timeOf } from "../reading/typed/versions.ts";
import { languageOf } from "./stix2-objects.ts";

/** Our type for each of STIX's. */
export const GROUP_TYPES = new Map([
  ["report", "Report"],
  ["grouping", "Event"],
  ["incident", "Incident"],
  ["campaign", "Campaign"],
  ["intrusion-set", "Intrusion Set"],
  ["threat-actor", "Adversary"],
  ["malware", "Malware"],
  ["tool", "Tool"],
  ["attack-pattern", "Attack Pattern"],
  ["vulnerability", "Vulnerability"],
  ["x-mitre-tactic", "Tactic"],
  ["course-of-action", "Course of Action"],
  ["infrastructure", "Infrastructure"],
  ["identity", "Identity"],
  ["location", "Location"],
]);

export const stixTypeIn = (id: string) => id.split("--", 1)[0] ?? "";

export const isGroupId = (id: string) => GROUP_TYPES.has(stixTypeIn(id));

export const ALIAS_FIELDS = ["aliases", "x_mitre_aliases", "x_opencti_aliases", "x_threatkeep_aliases"];

const RULE_TYPES = new Map(Object.entries({ yara: "YARA", snort: "Snort", suricata: "Suricata" }));
const DATE_FIELDS = new Map(
  Object.entries({ Report: "publishDate", Event: "eventDate", Incident: "eventDate", Campaign: "firstSeen" }),
);

const ATTACK = /^mitre[- ]((pre|ics|mobile)-)?(attack|att&ck|atlas)$/i;

/** For each type, the catalogues whose ids name one thing for every vendor, with the form of such an id. */
const CATALOGUES = new Map<string, [sourceName: RegExp, id: RegExp][]>([
  [
    "attack-pattern",
    [
      [ATTACK, /T\d/],
      [/^capec$/i, /\d/],
    ],
  ],
  ["intrusion-set", [[ATTACK, /^G\d/]]],
  ["threat-actor", [[ATTACK, /^G\d/]]],
  ["campaign", [[ATTACK, /^C\d/]]],
  ["malware", [[ATTACK, /S\d/]]],
  ["tool", [[ATTACK, /S\d/]]],
  ["course-of-action", [[ATTACK, /M\d/]]],
  ["x-mitre-tactic", [[ATTACK, /TA\d/]]],
  ["vulnerability", [[/./, /^CVE-\d{4}-\d+$/i]]],
]);

/** Groups are joined by this id, so a vendor's ticket number, or a CVE that a tool merely exploits, is not one. */
function externalIdOf(object: JsonObject): string | undefined {
  const references = listOf(object.external_references).map(objectOf);
  const catalogued = (CATALOGUES.get(textOf(object.type)) ?? []).map(([sourceName, form]) => {
    const cited = references.filter((one) => sourceName.test(textOf(one.source_name)));
    const ids = cited.map((one) => textOf(one.external_id)).filter((id) => form.test(id));
    // An object that cites several entries of a catalogue is none of them.
    return new Set(ids).size === 1 ? ids[0] : undefined;
  });
  const cve = object.type === "vulnerability" ? /^CVE-\d{4}-\d+$/i.exec(textOf(object.name).trim())?.[0] : undefined;
  const id = [object.x_threatkeep_external_id, object.x_mitre_id, cve?.toUpperCase(), ...catalogued]
    .map(textOf)
    .find(Boolean);
  return oneLine(id ?? "", 100) || undefined;
}

/** These types need no name. One that is named by its id is never taken for another that has none. */
function nameOf(object: JsonObject): string {
  const place = [object.city, object.administrative_area, object.country, object.region].flatMap(textsOf).join(", ");
  const isThing = !["report", "grouping", "incident"].includes(textOf(object.type));
  return textOf(object.name).trim() || (isThing ? place || textOf(object.id) : "");
}

/** Our own exports write a group whose type STIX lacks as a grouping, with its type and fields beside it. */
function asExported({ type, x_threatkeep_type, x_threatkeep_fields }: JsonObject) {
  const named = groupTypes.find(({ name }) => name === x_threatkeep_type);
  if (!named || (type !== "grouping" && named.name !== GROUP_TYPES.get(textOf(type)))) return undefined;
  // A file does not travel in a bundle, so neither does what was known of its content.
  const travels = (name: string) => !named.contentType || name === "fileName" || name === "publishDate";
  const fields = Object.entries(named.fields)
    .filter(([name]) => travels(name))
    .flatMap(([name, schema]) => {
      const value = schema.safeParse(objectOf(x_threatkeep_fields)[name]).data;
      return value === undefined ? [] : [[name, value] as const];
    });
  const isWhole = named.requiredOnCreate?.every((needed) => fields.some(([name]) => name === needed)) ?? true;
  return isWhole ? { type: named.name, fields: Object.fromEntries(fields) } : undefined;
}

export function groupIn(found: Findings, object: JsonObject): FoundGroup {
  const exported = asExported(object);
  const [type, name] = [exported?.type ?? GROUP_TYPES.get(textOf(object.type)) ?? "", nameOf(object)];
  const [dateField, date] = [DATE_FIELDS.get(type), timeOf(object.published ?? object.first_seen ?? object.created)];
  const externalId = externalIdOf(object);
  const fields = {
    ...(dateField && date && { [dateField]: date }),
    ...(externalId && { externalId }),
    ...exported?.fields,
  };
  const aliases = ALIAS_FIELDS.flatMap((field) => textsOf(object[field])).flatMap((one) => oneLine(one, 500) || []);
  if (aliases.length > MAX_ALIASES) found.note(`Left out aliases beyond the first ${MAX_ALIASES} of a group.`, name);
  return { type, id: textOf(object.id), name, aliases: aliases.slice(0, MAX_ALIASES), fields };
}

/** The Signature of an indicator whose pattern is in another language than STIX's own. */
export function ruleIn(found: Findings, object: JsonObject): FoundGroup | undefined {
  const [language, exported] = [languageOf(object), objectOf(object.x_threatkeep_fields)];
  const [fileType, name] = [
    RULE_TYPES.get(language) ?? SIGNATURE_FILE_TYPES.find((type) => type === exported.fileType),
    oneLine(textOf(object.name), 200) || oneLine(`${language} rule`, 200),
  ];
  if (!fileType) return void found.skipType(`${language} pattern`, name);
  const fields = {
    fileName: oneLine(textOf(exported.fileName), 500) || name,
    fileType,
    fileText: storable(textOf(object.pattern).slice(0, LONG_TEXT)),
  };
  return { type: "Signature", id: textOf(object.id), name, fields };
}
