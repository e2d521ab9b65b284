// Turns the rows of a warning list into canonical entries, and rejects those that would protect nothing.
import { attempt, invalid, Refusal } from "../../values/errors.ts";
import { Address, Cidr, File, Host, Url } from "../../values/indicators/indicator-types.ts";
import { canonicalName, isAddress } from "../../values/indicators/network.ts";
import { hostOfUrl, refang } from "../../values/indicators/normalise.ts";
import { type Recognised, recognise, whyUnrecognised } from "../../values/indicators/recognise.ts";
import { wholeMatcher } from "../../values/indicators/type-catalog.ts";
import { option } from "../../values/options.ts";
import { fold, hasControlCharacter, quote, shorten } from "../../values/text.ts";
import { ChunkWriter, type StoredChunk } from "../../values/warnings/chunks.ts";
import type { WarningListType } from "../../values/warnings/list-types.ts";
import type { EntryKind } from "../../values/warnings/matcher.ts";
import { rangeIn } from "../reading/values.ts";
import { isAboutShapedTypesOnly } from "./matching-attributes.ts";
import type { WarningRow } from "./rows.ts";

type CanonicalEntry = [EntryKind, string];

const MAX_ENTRY_LENGTH = 8192;
const REJECTIONS_KEPT = 100;

/** The one value of the text, or the blocks of a range. */
function valuesOf(text: string): Recognised[] {
  const value = recognise(text);
  if (value) return [value];
  const blocks = rangeIn(text);
  if (blocks?.length === 0 && /^[\d.-]+$|:/.test(text)) {
    throw invalid("This is not a range of addresses. Write its first address, a hyphen, and its last address.");
  }
  return blocks ?? [];
}

function unrecognised(text: string): Refusal {
  const reason = whyUnrecognised(text);
  if (!reason.includes(option("type"))) return invalid(reason);
  return invalid(
    `This is not an address, block, range, host, URL, email address or hash. For other values, such as mutexes, use ${option("type", "string")}.`,
  );
}

/** `hostAs` says whether a host name also stands for the names below it. With a leading dot, it always does. */
function byShape(text: string, hostAs: "domain" | "exact", takesAnyText = false): CanonicalEntry[] {
  const domain = /^\*?\./.test(text) && canonicalName(refang(text).replace(/^\*?\./, ""));
  if (domain) return [["domain", domain]];
  const values = valuesOf(text);
  if (values.length === 0 && (!takesAnyText || /^[\d./]+\.[\d./]+$/.test(text))) throw unrecognised(text);
  if (values.length === 0) return [["exact", fold(text)]];
  return values.flatMap(({ type, value }): CanonicalEntry[] => {
    if (type === Address || type === Cidr) return [["block", value.summary]];
    if (type === Host) return [[hostAs, value.summary]];
    return (type === File ? value.parts.filter(Boolean) : [value.summary]).map((part) => ["exact", fold(part)]);
  });
}

function block(text: string): CanonicalEntry[] {
  const values = valuesOf(text);
  if (values[0]?.type !== Address && values[0]?.type !== Cidr) throw invalid("It is not an address, block or range.");
  return values.map(({ value }) => ["block", value.summary]);
}

function hostname(text: string, nameAs: "domain" | "site"): CanonicalEntry[] {
  const name = canonicalName(refang(text).replace(/^\*?\./, ""));
  if (name && nameAs === "site" && !name.includes(".")) throw invalid("It is not the name of a site.");
  if (name) return [[nameAs, name]];
  const values = valuesOf(text);
  if (![Address, Cidr, Host, Url].some((known) => known === values[0]?.type)) throw invalid("It is not a host name.");
  return values.map(({ type, value }) => {
    const host = type === Url ? (hostOfUrl(value.summary) ?? "") : value.summary;
    return [type === Cidr || isAddress(host) ? "block" : nameAs, host];
  });
}

/** MISP writes patterns as PHP does, between slashes and with flags after them. */
function regex(text: string): CanonicalEntry[] {
  const [, body = text, written = ""] = /^\/(.+)\/([gimsuADU]*)$/.exec(text) ?? [];
  const flags = written.replace(/[^imsU]/g, "");
  const pattern = `${flags && `(?${flags})`}${written.includes("A") ? `^(?:${body})` : body}`;
  wholeMatcher(pattern);
  return [["regex", pattern]];
}

/** What decides how a list's rows are read. */
export interface ListKind {
  type: WarningListType;
  matchingAttributes: readonly string[];
}

function readerFor({ type, matchingAttributes }: ListKind): (text: string) => CanonicalEntry[] {
  const takesAnyText = !isAboutShapedTypesOnly(matchingAttributes);
  const readers: Record<WarningListType, (text: string) => CanonicalEntry[]> = {
    mixed: (text) => byShape(text, "domain"),
    string: (text) => byShape(text, "exact", takesAnyText),
    hostname: (text) => hostname(text, "domain"),
    ranking: (text) => hostname(text, "site"),
    cidr: block,
    substring: (text) => [["substring", fold(text)]],
    regex,
  };
  return (text) => {
    if (text.length > MAX_ENTRY_LENGTH) throw invalid(`It is longer than the limit of ${MAX_ENTRY_LENGTH} characters.`);
    if (hasControlCharacter(text)) throw invalid("It contains control characters.");
    if (text.includes("\uFFFD")) throw invalid("It has bytes that cannot be read. Save the file as UTF-8.");
    return readers[type](text);
  };
}

export interface WarningEntries {
  chunks: StoredChunk[];
  /** The first few rejected lines. `rejectedCount` counts them all. */
  rejected: { line: number; text: string; reason: string }[];
  rejectedCount: number;
}

export async function readWarningEntries(kind: ListKind, rows: AsyncIterable<WarningRow[]>): Promise<WarningEntries> {
  const [read, writer] = [readerFor(kind), new ChunkWriter()];
  const rejections: Omit<WarningEntries, "chunks"> = { rejected: [], rejectedCount: 0 };
  for await (const batch of rows) {
    for (const { line, text, values, comment } of batch) {
      let reason = values.length === 0 ? "It has no value." : undefined;
      for (const value of values) {
        const entries = attempt(() => read(value));
        if (entries instanceof Refusal)
          reason ??= values.length > 1 ? `${quote(value)}: ${entries.message}` : entries.message;
        else for (const [entryKind, entry] of entries) writer.add({ kind: entryKind, entry, comment });
      }
      if (reason && rejections.rejectedCount++ < REJECTIONS_KEPT) {
        rejections.rejected.push({ line, text: shorten(text, 200), reason });
      }
    }
  }
  const chunks = writer.finish();
  if (chunks.length > 0) return { chunks, ...rejections };
  const [first] = rejections.rejected;
  if (!first) throw invalid("The warning list holds no entries.");
  throw invalid(
    `No entry fits a list of type ${kind.type}. Line ${first.line} is ${quote(first.text)}: ${first.reason}`,
  );
}
