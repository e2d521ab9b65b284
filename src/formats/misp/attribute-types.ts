// MISP's attribute types and object templates, as far as they hold indicators.
import {
  Address,
  Asn,
  EmailAddress,
  File,
  Host,
  type IndicatorType,
  Mutex,
  RegistryKey,
  Url,
  UserAgent,
} from "../../values/indicators/indicator-types.ts";
import type { Recognised } from "../../values/indicators/recognise.ts";
import type { Findings } from "../reading/findings.ts";
import type { Fact } from "../reading/typed/context.ts";
import { readDeclared } from "../reading/typed/declared-value.ts";

/** No other type holds an indicator, whatever its values look like. `ip` is only ever half of a composite type. */
const NAMES: [IndicatorType, string[]][] = [
  [Address, ["ip-src", "ip-dst", "ip"]],
  [Host, ["domain", "hostname", "onion-address"]],
  [Url, ["url", "uri"]],
  [EmailAddress, ["email", "email-src", "email-dst", "email-reply-to", "whois-registrant-email", "dns-soa-email"]],
  [File, ["md5", "sha1", "sha256"]],
  [Asn, ["as"]],
  [Mutex, ["mutex"]],
  [RegistryKey, ["regkey"]],
  [UserAgent, ["user-agent"]],
];
const TYPES = new Map(NAMES.flatMap(([type, names]) => names.map((name) => [name, type] as const)));

/** The built-in type of indicator that an attribute of this MISP type holds. */
export const typeOfAttribute = (name: string) => TYPES.get(name);

const FACT_NAMES = new Map(Object.entries({ filename: "File name", port: "Port", value: "Registry data" }));
export const factName = (name: string) => FACT_NAMES.get(name) ?? name;

/** A composite type, such as `filename|md5`, joins two values with a bar. */
function halvesOf(type: string, value: string): Fact[] {
  const [first = "", second] = (type === "malware-sample" ? "filename|md5" : type).split("|");
  // A file name may hold a bar, and so may the data of a registry value.
  const cut = first === "filename" ? value.lastIndexOf("|") : value.indexOf("|");
  if (second === undefined || cut < 0) return [[first, value]];
  return [
    [first, value.slice(0, cut)],
    [second, value.slice(cut + 1)],
  ];
}

/** An administrator's own indicator type is found by its name, such as `btc`. */
function typeNamed(found: Findings, name: string): IndicatorType | undefined {
  return TYPES.get(name) ?? found.options.types.find(name);
}

export const holdsIndicator = (found: Findings, type: string, value: string) =>
  halvesOf(type, value).some(([name]) => typeNamed(found, name));

export const holdsHash = (type: string) => /^(filename\|)?(md5|sha1|sha256)$|^malware-sample$/.test(type);

/** The indicators in an attribute's value, and the half of a composite value that only describes them. */
export function readAttributeValue(found: Findings, line: number, type: string, value: string) {
  const read: { values: Recognised[]; facts: Fact[] } = { values: [], facts: [] };
  for (const [name, half] of halvesOf(type, value)) {
    const declared = typeNamed(found, name);
    if (declared) read.values = read.values.concat(readDeclared(found, line, half, declared));
    else read.facts.push([factName(name), half]);
  }
  return read;
}

/** Templates and relations that give the type of a file's hash to the hash of something else. */
const OTHER_HASH_TEMPLATES = /-section$|^(x509|ja3|ja4|hassh|git-|container-image|trusted-timestamp|taranis-)/;
const OTHER_HASH_RELATIONS = /cert|fingerprint|rich|imphash|authentihash|section|^config[-_]/i;

export const isHashOfSomethingElse = (template: string, relation: string) =>
  OTHER_HASH_TEMPLATES.test(template) || OTHER_HASH_RELATIONS.test(relation);

/** Templates and relations that are about someone other than the attacker. */
const ABOUT_OTHERS = /^(report|virustotal-|whois|x509|victim|person|organization|annotation|microblog|vulnerability)/;
const RELATION_TO_OTHERS = /^(to|cc|bcc|reference|permalink|link)$/;

export const isAboutOthers = (template: string, relation: string) =>
  ABOUT_OTHERS.test(template) || RELATION_TO_OTHERS.test(relation);

/** One object may hold several files, as in `attachment-md5` and `artifact-dropped-md5`. This names the file. */
export const fileOfRelation = (relation: string) =>
  relation.toLowerCase().replace(/malware-sample|filename|md5|sha-?(256|1)|[^a-z\d]/g, "");
