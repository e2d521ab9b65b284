// A file for Zeek's intelligence framework.
import { Address, Cidr, EmailAddress, File, Host, Url, UserAgent } from "../../values/indicators/indicator-types.ts";
import { type BlockListFormat, type ListEntry, lineSeparatorIn, PLAIN_TEXT } from "./format.ts";

const intelTypes = new Map([
  [Address, "ADDR"],
  [Cidr, "SUBNET"],
  [Host, "DOMAIN"],
  [Url, "URL"],
  [EmailAddress, "EMAIL"],
  [File, "FILE_HASH"],
  [UserAgent, "SOFTWARE"],
]);

/** The values as Zeek sees them: hashes in lower case, and a URL as the host and path of its request. */
function indicatorsOf({ type, summary, parts }: ListEntry): string[] {
  if (type === File) return parts.filter(Boolean).map((hash) => hash.toLowerCase());
  if (type !== Url) return [summary];
  const [, host = "", rest = ""] = /^[^/]+\/\/(?:[^/?#\\]*@)?([^/?#\\]*)([^#]*)/s.exec(summary) ?? [];
  return [`${host}${rest.startsWith("/") ? "" : "/"}${rest}`];
}

/** A backslash starts an escape, "#" a comment, and "-" and "(empty)" stand for no value. */
const escaped = (text: string) =>
  text.replace(/\\|^#|^-$|^\((?=empty\)$)/g, (mark) => `\\x${mark.charCodeAt(0).toString(16)}`);

export const zeek: BlockListFormat = {
  title: "Zeek intel",
  mediaType: PLAIN_TEXT,
  types: [...intelTypes.keys()],
  obstacle: lineSeparatorIn,
  header: () => "#fields\tindicator\tindicator_type\tmeta.source\n",
  write: (entry) =>
    indicatorsOf(entry)
      .map((indicator) => `${escaped(indicator)}\tIntel::${intelTypes.get(entry.type)}\tthreatkeep\n`)
      .join(""),
};
