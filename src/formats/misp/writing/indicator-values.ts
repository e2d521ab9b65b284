// An indicator as the types and values of MISP's attributes.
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
} from "../../../values/indicators/indicator-types.ts";

export interface AttributeValue {
  type: string;
  value: string;
  /** 1 to 3 for the hashes of a File, and 0 for any other value. */
  slot: number;
}

const MISP_TYPES = new Map<IndicatorType, string>([
  [Address, "ip-dst"],
  [Cidr, "ip-dst"],
  [Host, "domain"],
  [Url, "url"],
  [EmailAddress, "email-src"],
  [Asn, "AS"],
  [Mutex, "mutex"],
  [RegistryKey, "regkey"],
  [UserAgent, "user-agent"],
]);
const HASH_TYPES = ["md5", "sha1", "sha256"];

/** MISP's types that an administrator may have added as indicator types. Its clients refuse any type that it lacks. */
const KNOWN_NAMES =
  /^(btc|xmr|dash|iban|ssdeep|imphash|tlsh|sha512|sha224|sha384|filename|jarm-fingerprint|ja3-fingerprint-md5|mac-address|phone-number|email-subject|pdb|vulnerability)$/;

export const mispTypesOf = (type: IndicatorType): string[] =>
  type === File
    ? HASH_TYPES
    : [MISP_TYPES.get(type) ?? (KNOWN_NAMES.test(type.name.toLowerCase()) ? type.name.toLowerCase() : "other")];

/** One for each hash of a File, and one for any other indicator. */
export function attributeValuesOf(type: IndicatorType, parts: readonly string[]): AttributeValue[] {
  const names = mispTypesOf(type);
  if (type === File)
    return parts.flatMap((hash, at) =>
      hash ? { type: names[at] ?? "", value: hash.toLowerCase(), slot: at + 1 } : [],
    );
  const [first = "", second] = parts;
  let value = parts.filter(Boolean).join("|");
  if (type === Asn) value = first.replace(/^\D+/, "");
  if (type === RegistryKey) value = second ? `${first}\\${second}` : first;
  return [{ type: names[0] ?? "other", value, slot: 0 }];
}
