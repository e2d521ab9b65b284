import { flag, integer } from "../fields.ts";
import { toAddress, toAsn, toCidr, toEmailAddress, toHash, toHost, toRegistryKey, toUrl } from "./normalise.ts";

/** One of the up to three values that make an indicator. */
export interface Slot {
  /** Its name in requests and answers. */
  field: string;
  /** Its name in the catalog, where that differs. */
  label?: string;
  /** What a valid value looks like. A refusal puts this after the words "must be". */
  expected: string;
  normalise(text: string): string | undefined;
  /** The value to use when none is given. A slot without a fallback is required. */
  fallback?: string;
  choices?: readonly string[];
}

export interface IndicatorType {
  name: string;
  /** The type's words in paths. The catalog shows the first one. */
  branches: readonly [string, ...string[]];
  entity: string;
  slots: readonly [Slot, ...Slot[]];
  /** Any one slot is enough to identify the indicator, as with a file's hashes. */
  anySlotIdentifies?: boolean;
  /** Two values that differ only in letter case are two indicators. */
  caseMatters?: boolean;
  /** Set on the types that clients treat as custom. */
  casePreference?: "upper" | "lower" | "sensitive";
  /** For the catalog: clients may look for it in free text, with `regexes`. */
  parsable: boolean;
  regexes: readonly string[];
  ownFields?: readonly OwnField[];
}

/** Fields that only some types have. */
export const ownFieldSchemas = { size: integer(), dnsActive: flag, whoisActive: flag };
export type OwnField = keyof typeof ownFieldSchemas;

const REGISTRY_VALUE_TYPES = [
  "REG_NONE",
  "REG_BINARY",
  "REG_DWORD",
  "REG_DWORD_LITTLE_ENDIAN",
  "REG_DWORD_BIG_ENDIAN",
  "REG_EXPAND_SZ",
  "REG_LINK",
  "REG_MULTI_SZ",
  "REG_QWORD",
  "REG_QWORD_LITTLE_ENDIAN",
  "REG_SZ",
];

const freeText = (field: string): Slot => ({ field, expected: "one line of text", normalise: (text) => text });

const hash = (field: string, label: string, length: number): Slot => ({
  field,
  label,
  expected: `${length} hexadecimal digits`,
  normalise: toHash(length),
  fallback: "",
});

const IPV4 = String.raw`(?:\d{1,3}\.){3}\d{1,3}`;
const IPV6 = "(?:[0-9a-fA-F]{0,4}:){2,7}[0-9a-fA-F]{0,4}";
const HOST = String.raw`(?:[\w-]{1,63}\.)+[a-zA-Z][\w-]{0,62}`;

export const Address: IndicatorType = {
  name: "Address",
  branches: ["addresses"],
  entity: "address",
  slots: [
    { field: "ip", expected: "an IPv4 or IPv6 address with no port, prefix or leading zeros", normalise: toAddress },
  ],
  parsable: true,
  regexes: [IPV4, IPV6],
};

export const EmailAddress: IndicatorType = {
  name: "EmailAddress",
  branches: ["emailAddresses"],
  entity: "emailAddress",
  slots: [{ field: "address", expected: "an email address such as name@example.com", normalise: toEmailAddress }],
  parsable: true,
  regexes: [String.raw`[^\s@]+@${HOST}`],
};

export const File: IndicatorType = {
  name: "File",
  branches: ["files"],
  entity: "file",
  slots: [hash("md5", "MD5", 32), hash("sha1", "SHA-1", 40), hash("sha256", "SHA-256", 64)],
  anySlotIdentifies: true,
  parsable: true,
  regexes: [32, 40, 64].map((length) => String.raw`\b[0-9a-fA-F]{${length}}\b`),
  ownFields: ["size"],
};

export const Host: IndicatorType = {
  name: "Host",
  branches: ["hosts"],
  entity: "host",
  slots: [
    {
      field: "hostName",
      expected:
        "a host name such as mail.example.com: two labels or more, of at most 63 characters each and 253 in all",
      normalise: toHost,
    },
  ],
  parsable: true,
  regexes: [HOST],
  ownFields: ["dnsActive", "whoisActive"],
};

export const Url: IndicatorType = {
  name: "URL",
  branches: ["urls"],
  entity: "url",
  slots: [
    { field: "text", expected: "a URL with a scheme and a host, such as http://example.com/a", normalise: toUrl },
  ],
  caseMatters: true,
  parsable: true,
  regexes: [String.raw`[a-zA-Z][a-zA-Z0-9+.-]*://\S+`],
};

export const Asn: IndicatorType = {
  name: "ASN",
  branches: ["asns"],
  entity: "asn",
  slots: [{ field: "AS Number", expected: "an AS number up to 4294967295, such as ASN64500", normalise: toAsn }],
  casePreference: "upper",
  parsable: true,
  regexes: [String.raw`ASN?\d{1,10}`],
};

export const Cidr: IndicatorType = {
  name: "CIDR",
  // The catalog and the specification's paths spell this branch differently, so both answer.
  branches: ["cidrBlocks", "CIDRs"],
  entity: "cidrBlock",
  slots: [{ field: "Block", expected: "an address and a prefix length, such as 192.0.2.0/24", normalise: toCidr }],
  casePreference: "lower",
  parsable: true,
  regexes: [String.raw`${IPV4}/\d{1,2}`, String.raw`${IPV6}/\d{1,3}`],
};

export const Mutex: IndicatorType = {
  name: "Mutex",
  branches: ["mutexes"],
  entity: "mutex",
  slots: [freeText("Mutex")],
  caseMatters: true,
  casePreference: "sensitive",
  parsable: false,
  regexes: [],
};

export const RegistryKey: IndicatorType = {
  name: "Registry Key",
  branches: ["registryKeys"],
  entity: "registryKey",
  slots: [
    {
      field: "Key Name",
      expected: "a key that starts with its hive, such as HKLM\\Software",
      normalise: toRegistryKey,
    },
    { ...freeText("Value Name"), fallback: "" },
    {
      field: "Value Type",
      expected: `one of: ${REGISTRY_VALUE_TYPES.join(", ")}`,
      normalise: (text) => REGISTRY_VALUE_TYPES.find((choice) => choice === text.toUpperCase()),
      fallback: "REG_NONE",
      choices: REGISTRY_VALUE_TYPES,
    },
  ],
  casePreference: "sensitive",
  parsable: false,
  regexes: [String.raw`HKEY_[A-Z_]+(?:\\.*)?`],
};

export const UserAgent: IndicatorType = {
  name: "User Agent",
  branches: ["userAgents"],
  entity: "userAgent",
  slots: [freeText("User Agent String")],
  caseMatters: true,
  casePreference: "sensitive",
  parsable: false,
  regexes: [],
};

export const builtInTypes: readonly IndicatorType[] = [
  Address,
  EmailAddress,
  File,
  Host,
  Url,
  Asn,
  Cidr,
  Mutex,
  RegistryKey,
  UserAgent,
];

export const isCustom = (type: IndicatorType) => type.casePreference !== undefined;
