// A file for Zeek's intelligence framework.
import { isUtf8 } from "node:buffer";
import { Address, Cidr, EmailAddress, File, Host, Url, UserAgent } from "../../values/indicators/indicator-types.ts";
import { type BlockListFormat, type ListEntry, lineSeparatorIn, matchedAs, PLAIN_TEXT } from "./format.ts";

const intelTypes = new Map([
  [Address, "ADDR"],
  [Cidr, "SUBNET"],
  [Host, "DOMAIN"],
  [Url, "URL"],
  [EmailAddress, "EMAIL"],
  [File, "FILE_HASH"],
  [UserAgent, "SOFTWARE"],
]);

const hexEscapes = (bytes: Buffer) => bytes.toString("hex").replace(/../g, "\\x$&");
const escapeEach = (text: string, marks: RegExp) => text.replace(marks, (mark) => hexEscapes(Buffer.from(mark)));

/** A backslash starts an escape, "#" a comment, and "-" and "(empty)" stand for no value. */
const escaped = (text: string) => escapeEach(text, /\\|^#|^-$|^\((?=empty\)$)/g);

/** Decodes a run of percent escapes. Bytes that would end a field or a line, or are not text, get Zeek's own escape. */
function decoded(escapes: string): string {
  const bytes = Buffer.from(escapes.replaceAll("%", ""), "hex");
  return isUtf8(bytes) ? escapeEach(bytes.toString(), /[\\\p{Cc}\u2028\u2029]/gu) : hexEscapes(bytes);
}

/** Zeek compares the host and path of a request, after it has decoded the path's percent escapes. */
function requestOf(url: string): string {
  const [, host = "", rest = ""] = /^[^/]+\/\/(?:[^/?#\\]*@)?([^/?#\\]*)([^#]*)/s.exec(url) ?? [];
  return escaped(`${host}${rest.startsWith("/") ? "" : "/"}${rest}`).replace(/(?:%[0-9a-f]{2})+/gi, decoded);
}

type Value = Pick<ListEntry, "type" | "summary" | "parts">;

function indicatorsOf({ type, summary, parts }: Value): string[] {
  if (type === File) return parts.filter(Boolean).map((hash) => hash.toLowerCase());
  return [type === Url ? requestOf(summary) : escaped(summary)];
}

/** Any text as one field of a line. */
export const zeekField = (text: string) => escapeEach(escaped(text), /[\p{Cc}\u2028\u2029]/gu) || "-";

/** The value's lines, each ending in the fields of `meta`. There are none for a type that Zeek cannot match. */
export const zeekLines = (value: Value, meta: string) =>
  (intelTypes.has(value.type) ? indicatorsOf(value) : [])
    .map((indicator) => `${indicator}\tIntel::${intelTypes.get(value.type)}\t${meta}\n`)
    .join("");

export const zeek: BlockListFormat = {
  title: "Zeek intel",
  mediaType: PLAIN_TEXT,
  types: matchedAs({ exact: [Address, Host, Url, EmailAddress, File, UserAgent], block: [Cidr] }),
  // Zeek ignores case.
  urlKey: (url) => requestOf(url).toLowerCase(),
  obstacle: lineSeparatorIn,
  header: () => "#fields\tindicator\tindicator_type\tmeta.source\n",
  write: (entry) => zeekLines(entry, "threatkeep"),
};
