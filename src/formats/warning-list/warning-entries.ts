// Turns the lines of a warning list into canonical entries, which are stored in chunks.
import { attempt, invalid, Refusal } from "../../values/errors.ts";
import { Address, Cidr, File, Host, Url } from "../../values/indicators/indicator-types.ts";
import { canonicalName, isAddress } from "../../values/indicators/network.ts";
import { hostOfUrl, refang } from "../../values/indicators/normalise.ts";
import { recognise } from "../../values/indicators/recognise.ts";
import { wholeMatcher } from "../../values/indicators/type-catalog.ts";
import { fold, hasControlCharacter, quote, shorten } from "../../values/text.ts";
import type { EntryChunk, EntryKind, WarningListType } from "../../values/warnings/matcher.ts";
import type { WarningListEntry } from "./warning-list.ts";

type CanonicalEntry = [EntryKind, string];

const MAX_ENTRY_LENGTH = 8192;
const CHUNK_LENGTH = 64 * 1024;
const REJECTIONS_KEPT = 100;
/** Every node holds every entry in memory, and each pattern and substring is tried on every value. */
const MAX_ENTRIES: Record<EntryKind, number> = {
  block: 2_000_000,
  domain: 10_000_000,
  exact: 10_000_000,
  substring: 100_000,
  regex: 2000,
};

/** `hostAs` says whether a host name also stands for the names below it. */
function byShape(text: string, hostAs: "domain" | "exact"): CanonicalEntry[] {
  const { type, value } = recognise(text) ?? {};
  if (!value) return [["exact", fold(text)]];
  if (type === Address || type === Cidr) return [["block", value.summary]];
  if (type === Host) return [[/^\*?\./.test(text) ? "domain" : hostAs, value.summary]];
  return (type === File ? value.parts.filter(Boolean) : [value.summary]).map((part) => ["exact", fold(part)]);
}

function block(text: string): CanonicalEntry[] {
  const entries = byShape(text, "exact");
  if (entries[0]?.[0] !== "block") throw invalid("It is not an address or block.");
  return entries;
}

function hostname(text: string): CanonicalEntry[] {
  const name = canonicalName(refang(text).replace(/^\*?\./, ""));
  if (name) return [["domain", name]];
  const { type, value } = recognise(text) ?? {};
  if (!value || ![Address, Cidr, Host, Url].some((known) => known === type)) throw invalid("It is not a host name.");
  const host = type === Url ? (hostOfUrl(value.summary) ?? "") : value.summary;
  return [[type === Cidr || isAddress(host) ? "block" : "domain", host]];
}

/** MISP writes patterns as PHP does, between slashes and with flags after them. */
function regex(text: string): CanonicalEntry[] {
  const [, body = text, written = ""] = /^\/(.+)\/([gimsuADU]*)$/.exec(text) ?? [];
  const flags = written.replace(/[^imsU]/g, "");
  const pattern = `${flags && `(?${flags})`}${written.includes("A") ? `^(?:${body})` : body}`;
  wholeMatcher(pattern);
  return [["regex", pattern]];
}

/** Rankings of domains come as "1,example.com". */
const withoutRank = (text: string) => text.replace(/^\d+,(?=[\w.-]+$)/, "");

const readers: Record<WarningListType, (text: string) => CanonicalEntry[]> = {
  mixed: (text) => byShape(withoutRank(text), "domain"),
  string: (text) => byShape(withoutRank(text), "exact"),
  hostname: (text) => hostname(withoutRank(text)),
  cidr: block,
  substring: (text) => [["substring", fold(text)]],
  regex,
};

function readEntry(type: WarningListType, text: string): CanonicalEntry[] {
  if (text.length > MAX_ENTRY_LENGTH) throw invalid(`It is longer than the limit of ${MAX_ENTRY_LENGTH} characters.`);
  if (hasControlCharacter(text)) throw invalid("It contains control characters.");
  return readers[type](text);
}

export interface WarningEntries {
  chunks: (EntryChunk & { size: number })[];
  /** The first few rejected lines. `rejectedCount` counts them all. */
  rejected: (WarningListEntry & { reason: string })[];
  rejectedCount: number;
}

export async function readWarningEntries(
  type: WarningListType,
  lines: AsyncIterable<WarningListEntry[]>,
): Promise<WarningEntries> {
  const result: WarningEntries = { chunks: [], rejected: [], rejectedCount: 0 };
  const counts: Partial<Record<EntryKind, number>> = {};
  const open = new Map<EntryKind, { lines: string[]; length: number }>();
  function close(kind: EntryKind) {
    const entries = open.get(kind)?.lines ?? [];
    result.chunks.push({ kind, size: entries.length, entries: [...entries, ""].join("\n") });
    open.delete(kind);
  }
  function add([kind, entry]: CanonicalEntry) {
    const count = (counts[kind] ?? 0) + 1;
    if (count > MAX_ENTRIES[kind]) throw invalid(`The list is over the limit of ${MAX_ENTRIES[kind]} ${kind} entries.`);
    counts[kind] = count;
    const chunk = open.get(kind) ?? { lines: [], length: 0 };
    open.set(kind, chunk);
    chunk.lines.push(entry);
    chunk.length += entry.length + 1;
    if (chunk.length >= CHUNK_LENGTH) close(kind);
  }

  for await (const batch of lines) {
    for (const { line, text } of batch) {
      const entries = attempt(() => readEntry(type, text));
      if (!(entries instanceof Refusal)) entries.forEach(add);
      else if (result.rejectedCount++ < REJECTIONS_KEPT) {
        result.rejected.push({ line, text: shorten(text, 200), reason: entries.message });
      }
    }
  }
  for (const kind of [...open.keys()]) close(kind);
  if (result.chunks.length > 0) return result;
  const [first] = result.rejected;
  if (!first) throw invalid("The warning list holds no entries.");
  throw invalid(`No entry fits a list of type ${type}. Line ${first.line} is ${quote(first.text)}: ${first.reason}`);
}
