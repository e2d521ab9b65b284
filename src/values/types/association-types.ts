import { notFound } from "../errors.ts";
import { quote, sameName } from "../text.ts";

/** A typed link between indicators. */
export interface AssociationType {
  name: string;
  branch: string;
  /** A file action runs from a File to its target. Other links have no direction. */
  fileAction: boolean;
  /** One end has this type, and the other one of `others`. */
  one: string;
  others: readonly string[];
}

const pair = (name: string, branch: string, one: string, ...others: string[]) => ({
  name,
  branch,
  fileAction: false,
  one,
  others,
});
const action = (name: string, branch: string, ...others: string[]) => ({
  name,
  branch,
  fileAction: true,
  one: "File",
  others,
});

export const associationTypes: readonly AssociationType[] = [
  pair("Address to User Agent", "addressToUserAgent", "Address", "User Agent"),
  pair("ASN to Address", "asnToAddress", "ASN", "Address"),
  pair("ASN to CIDR", "asnToCidr", "ASN", "CIDR"),
  pair("CIDR to Address", "cidrToAddress", "CIDR", "Address"),
  pair("DNS PTR Record", "dnsPtrRecord", "Address", "Host"),
  pair("Domain Registrant Email", "domainRegistrant", "Host", "EmailAddress"),
  pair("File Download", "fileDownload", "URL", "File"),
  pair("URL Host", "urlHost", "URL", "Host", "Address"),
  action("File Archive", "archive", "File"),
  action("File Drop", "drop", "File"),
  action("File Traffic", "traffic", "Address", "Host", "URL"),
  action("File Mutex", "mutex", "Mutex"),
  action("File Registry Key", "registryKey", "Registry Key"),
  action("File User Agent", "userAgent", "User Agent"),
  action("File DNS Query", "dnsQuery", "Host"),
];

export function associationTypeAtBranch(branch: string, among = associationTypes): AssociationType {
  const type = among.find((known) => sameName(known.branch, branch));
  if (type) return type;
  throw notFound(
    `no association has the path ${quote(branch)}. The paths are: ${among.map((known) => known.branch).join(", ")}.`,
  );
}
