// What each indicator type is in STIX: a CybOX object in 1.1.1, and a pattern in 2.1.

import { element, type Xml, type XmlAttributes, type XmlContent } from "../../io/xml.ts";
import {
  Address,
  Asn,
  Cidr,
  EmailAddress,
  File,
  Host,
  type IndicatorType,
  Mutex,
  RegistryKey,
  Url,
  UserAgent,
} from "../../values/indicators/indicator-types.ts";

/** By prefix. */
const OBJECTS = {
  AddressObj: { namespace: "AddressObject-2", type: "AddressObjectType" },
  ASObj: { namespace: "ASObject-1", type: "ASObjectType" },
  CustomObj: { namespace: "CustomObject-1", type: "CustomObjectType" },
  DomainNameObj: { namespace: "DomainNameObject-1", type: "DomainNameObjectType" },
  FileObj: { namespace: "FileObject-2", type: "FileObjectType" },
  HTTPSessionObj: { namespace: "HTTPSessionObject-2", type: "HTTPSessionObjectType" },
  MutexObj: { namespace: "MutexObject-2", type: "MutexObjectType" },
  URIObj: { namespace: "URIObject-2", type: "URIObjectType" },
  WinRegistryKeyObj: { namespace: "WinRegistryKeyObject-2", type: "WindowsRegistryKeyObjectType" },
};

export const OBJECT_NAMESPACES = Object.fromEntries(
  Object.entries(OBJECTS).map(([prefix, { namespace }]) => [prefix, `http://cybox.mitre.org/objects#${namespace}`]),
);

const properties = (prefix: keyof typeof OBJECTS, attributes: XmlAttributes, ...content: XmlContent[]) =>
  element("cybox:Properties", { "xsi:type": `${prefix}:${OBJECTS[prefix].type}`, ...attributes }, content);

/** CybOX reads a value as a list at `##comma##`, unless it is given another delimiter. */
function delimiterFor(value: string): string | undefined {
  if (!value.includes("##comma##")) return undefined;
  let attempt = 0;
  while (value.includes(`##list${attempt}##`)) attempt++;
  return `##list${attempt}##`;
}

/** Nothing, if there is no value. */
const equals = (name: string, value: string | undefined, attributes: XmlAttributes = {}) =>
  value ? element(name, { ...attributes, condition: "Equals", delimiter: delimiterFor(value) }, value) : undefined;

/** One comparison of a pattern. A quoted string has only these two escapes. */
const is = (path: string, value: string) => `${path} = '${value.replace(/[\\']/g, "\\$&")}'`;

interface Observable {
  cybox(parts: string[], type: IndicatorType): Xml;
  /** Without the brackets. */
  pattern(parts: string[], type: IndicatorType): string;
}

const address = (category: string, value: string) =>
  properties("AddressObj", { category }, equals("AddressObj:Address_Value", value));
const familyOf = (value: string) => (value.includes(":") ? "ipv6-addr" : "ipv4-addr");
const addressPattern = ([value = ""]: string[]) => is(`${familyOf(value)}:value`, value);

/** In the order of a file's parts. */
const HASHES = [
  { name: "MD5", path: "file:hashes.MD5" },
  { name: "SHA1", path: "file:hashes.'SHA-1'" },
  { name: "SHA256", path: "file:hashes.'SHA-256'" },
];
const hashesIn = (parts: string[]) =>
  HASHES.map((hash, index) => ({ ...hash, value: parts[index] ?? "" })).filter(({ value }) => value);
const hashElement = ({ name, value }: { name: string; value: string }) =>
  element(
    "cyboxCommon:Hash",
    {},
    equals("cyboxCommon:Type", name, { "xsi:type": "cyboxVocabs:HashNameVocab-1.0" }),
    equals("cyboxCommon:Simple_Hash_Value", value),
  );

const digitsOf = (asn = "") => asn.replace(/\D/g, "");

function registryKey([path = "", name, datatype]: string[]): Xml {
  const [hive, ...steps] = path.split("\\");
  const value = [equals("WinRegistryKeyObj:Name", name), equals("WinRegistryKeyObj:Datatype", datatype)];
  const hasValue = name || datatype !== "REG_NONE";
  return properties(
    "WinRegistryKeyObj",
    {},
    equals("WinRegistryKeyObj:Key", steps.join("\\")),
    equals("WinRegistryKeyObj:Hive", hive),
    hasValue ? element("WinRegistryKeyObj:Values", {}, element("WinRegistryKeyObj:Value", {}, value)) : undefined,
  );
}

function userAgent([value]: string[]): Xml {
  const path = ["HTTP_Request_Response", "HTTP_Client_Request", "HTTP_Request_Header", "Parsed_Header"];
  const header = equals("HTTPSessionObj:User_Agent", value);
  const request = path.reduceRight((inner, name) => element(`HTTPSessionObj:${name}`, {}, inner), header);
  return properties("HTTPSessionObj", {}, request);
}

const OBSERVABLES: Record<string, Observable> = {
  [Address.name]: { cybox: ([value = ""]) => address(familyOf(value), value), pattern: addressPattern },
  [Cidr.name]: { cybox: ([value = ""]) => address("cidr", value), pattern: addressPattern },
  [EmailAddress.name]: {
    cybox: ([value = ""]) => address("e-mail", value),
    pattern: ([value = ""]) => is("email-addr:value", value),
  },
  [Host.name]: {
    cybox: ([value]) => properties("DomainNameObj", { type: "FQDN" }, equals("DomainNameObj:Value", value)),
    pattern: ([value = ""]) => is("domain-name:value", value),
  },
  [Url.name]: {
    cybox: ([value]) => properties("URIObj", { type: "URL" }, equals("URIObj:Value", value)),
    pattern: ([value = ""]) => is("url:value", value),
  },
  [File.name]: {
    cybox: (parts) => properties("FileObj", {}, element("FileObj:Hashes", {}, hashesIn(parts).map(hashElement))),
    // Sensors log hashes in lower case, and SIEMs such as Elastic compare them letter by letter.
    pattern: (parts) =>
      hashesIn(parts)
        .map(({ path, value }) => is(path, value.toLowerCase()))
        .join(" OR "),
  },
  [Asn.name]: {
    cybox: ([value]) => properties("ASObj", {}, equals("ASObj:Number", digitsOf(value))),
    pattern: ([value]) => `autonomous-system:number = ${digitsOf(value)}`,
  },
  [Mutex.name]: {
    cybox: ([value]) => properties("MutexObj", { named: true }, equals("MutexObj:Name", value)),
    pattern: ([value = ""]) => is("mutex:name", value),
  },
  [RegistryKey.name]: {
    cybox: registryKey,
    pattern: ([key = "", name]) =>
      is("windows-registry-key:key", key) + (name ? ` AND ${is("windows-registry-key:values[*].name", name)}` : ""),
  },
  [UserAgent.name]: {
    cybox: userAgent,
    pattern: ([value = ""]) => is("network-traffic:extensions.'http-request-ext'.request_header.'User-Agent'", value),
  },
};

/** For every type without a row above. */
const CUSTOM: Observable = {
  cybox(parts, { slots }) {
    const values = slots.map(({ field }, index) => equals("cyboxCommon:Property", parts[index], { name: field }));
    return properties("CustomObj", {}, element("cyboxCommon:Custom_Properties", {}, values));
  },
  pattern(parts, { name }) {
    const values = parts.flatMap((part, index) => (part ? [is(`x-threatkeep-custom:value${index + 1}`, part)] : []));
    return [is("x-threatkeep-custom:kind", name), ...values].join(" AND ");
  },
};

const observableFor = ({ name }: IndicatorType) => (Object.hasOwn(OBSERVABLES, name) && OBSERVABLES[name]) || CUSTOM;

export const cyboxProperties = (type: IndicatorType, parts: string[]) => observableFor(type).cybox(parts, type);

/** A pattern that matches any of the values, each of which is given by its parts. */
export const stixPattern = (type: IndicatorType, ...values: string[][]) =>
  `[${values.map((parts) => observableFor(type).pattern(parts, type)).join(" OR ")}]`;
