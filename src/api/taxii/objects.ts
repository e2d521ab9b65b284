// The filters and the paging of TAXII 2.1.

import { COSTS, type Ticket } from "../../core/admission/index.ts";
import { idIn } from "../../formats/stix/indicator.ts";
import { INDICATOR_ID_PREFIX, STIX_VERSION } from "../../formats/stix/write-stix2.ts";
import { invalid } from "../../values/errors.ts";
import { quote } from "../../values/text.ts";
import { formatStamp, parseStamp, type Stamp } from "../../values/time.ts";
import {
  type Collection,
  type CollectionEntry,
  type EntryFilter,
  type OpenCollection,
  wantsIndicators,
} from "./collections.ts";

export type Query = Record<string, string | string[] | undefined>;

const [DEFAULT_LIMIT, MAX_LIMIT] = [1000, 10_000];
/** A page is read this many rows at a time, and ends early once it is this long, so that long texts cannot fill memory. */
const [SLICE, FULL_PAGE_LENGTH] = [1000, 16 * 1024 * 1024];
/** Only the current version of an object is kept, so each of these keywords selects it. */
const VERSION_KEYWORDS = ["first", "last", "all"];

function single(query: Query, name: string): string | undefined {
  const value = query[name];
  if (Array.isArray(value)) throw invalid(`${name} must be given once.`);
  return value || undefined;
}

function match(query: Query, field: string): string[] | undefined {
  const values = [query[`match[${field}]`] ?? []].flat().flatMap((text) => text.split(","));
  const given = values.map((value) => value.trim()).filter(Boolean);
  return given.length > 0 ? given : undefined;
}

function stampOf(name: string, text: string, expected = "a timestamp"): Stamp {
  const stamp = parseStamp(text);
  if (stamp !== undefined) return stamp;
  throw invalid(`${name} must be ${expected} such as 2026-03-01T10:00:00.000000Z; got ${quote(text)}.`);
}

const cursorAt = (stamp: Stamp) => Buffer.from(formatStamp(stamp)).toString("base64url");

function readCursor(text: string): Stamp {
  const stamp = parseStamp(Buffer.from(text, "base64url").toString());
  if (stamp !== undefined && cursorAt(stamp) === text) return stamp;
  throw invalid(`next must be the value that the last page gave; got ${quote(text)}.`);
}

function readLimit(text = String(DEFAULT_LIMIT)): number {
  if (/^\d+$/.test(text) && Number(text) > 0) return Math.min(Number(text), MAX_LIMIT);
  throw invalid(`limit must be a whole number, 1 or more; got ${quote(text)}.`);
}

/** The ids of the items that these STIX ids name. An id from another installation or list is left out. */
export const itemIdsOf = ({ indicatorBase }: Collection, stixIds: string[]) =>
  stixIds
    .filter((id) => id.startsWith(INDICATOR_ID_PREFIX))
    .flatMap((id) => idIn(indicatorBase, id.slice(INDICATOR_ID_PREFIX.length)) ?? []);

/** Gives undefined if the query cannot match anything. */
function readFilter(collection: Collection, query: Query): EntryFilter | undefined {
  const [addedAfter, next] = [single(query, "added_after"), single(query, "next")];
  const after = Math.max(0, addedAfter ? stampOf("added_after", addedAfter) : 0, next ? readCursor(next) : 0);
  const asked = match(query, "version") ?? ["last"];
  const instants = asked
    .filter((version) => !VERSION_KEYWORDS.includes(version))
    .map((version) => stampOf("match[version]", version, "first, last, all or a timestamp"));
  const stixIds = match(query, "id");
  const ids = stixIds && itemIdsOf(collection, stixIds);
  const versions = instants.length < asked.length ? undefined : instants;
  const filter = { after, ids, versions, refs: stixIds, types: match(query, "type") };
  const isOurStix = match(query, "spec_version")?.includes(STIX_VERSION) ?? true;
  return isOurStix && (collection.hasContext || wantsIndicators(filter)) ? filter : undefined;
}

export const stixIdOf = (entry: CollectionEntry) =>
  entry.state === "context" ? entry.id : INDICATOR_ID_PREFIX + entry.uuid;

export interface PageKind {
  /** The member of the envelope that holds the entries. */
  member: "objects" | "versions";
  entryOf(entry: CollectionEntry): unknown;
  /** An empty page still has its list, and repeats the reader's position, although TAXII says to leave both out. */
  spellsOutEmpty?: boolean;
}

async function readEntries({ read }: OpenCollection, filter: EntryFilter, limit: number, { entryOf }: PageKind) {
  const entries = new Map<string, { changedAt: Stamp; json: string }>();
  let [after, length] = [filter.after, 0];
  for (;;) {
    // One row more than the limit is read, to learn whether there is another page.
    const wanted = Math.min(SLICE, limit - entries.size) + 1;
    const slice = await read({ ...filter, after }, wanted);
    for (const entry of slice) {
      if (entries.size === limit || length > FULL_PAGE_LENGTH) return { entries: [...entries.values()], more: true };
      const json = JSON.stringify(entryOf(entry));
      // An object that changed again after an earlier slice was read moves to its new place.
      entries.delete(stixIdOf(entry));
      entries.set(stixIdOf(entry), { changedAt: entry.changedAt, json });
      [after, length] = [entry.changedAt, length + json.length];
    }
    if (slice.length < wanted) return { entries: [...entries.values()], more: false };
  }
}

export interface Resource {
  json: string;
  headers?: Record<string, string>;
}

/** Warns a reader who may have missed deletions. An old time is not refused, since a first pull also uses old times. */
const warningOfLostRevocations = (keptAfter: Stamp, after: Stamp): Record<string, string> =>
  after > 0 && after < keptAfter ? { "x-deletions-kept-after": formatStamp(keptAfter) } : {};

function emptyPage({ member, spellsOutEmpty }: PageKind, after: Stamp, headers: Record<string, string>): Resource {
  if (!spellsOutEmpty) return { json: "{}", headers };
  const position: Record<string, string> = after > 0 ? { "x-taxii-date-added-last": formatStamp(after) } : {};
  return { json: `{"more":false,"${member}":[]}`, headers: { ...headers, ...position } };
}

export async function readPage(
  collection: Collection,
  query: Query,
  kind: PageKind,
  ticket: Ticket,
): Promise<Resource> {
  const [limit, filter] = [readLimit(single(query, "limit")), readFilter(collection, query)];
  if (!filter) return emptyPage(kind, 0, {});
  await ticket.reserve(Math.min(limit, filter.ids?.length ?? limit) * COSTS.stixObject);
  const opened = await collection.open();
  const { entries, more } = await readEntries(opened, filter, limit, kind);
  const [first, last] = [entries[0]?.changedAt, entries.at(-1)?.changedAt];
  const warning = warningOfLostRevocations(opened.keptAfter, filter.after);
  if (first === undefined || last === undefined) return emptyPage(kind, filter.after, warning);
  const paging = more ? `"more":true,"next":"${cursorAt(last)}"` : '"more":false';
  return {
    json: `{${paging},"${kind.member}":[${entries.map(({ json }) => json).join()}]}`,
    headers: {
      ...warning,
      "x-taxii-date-added-first": formatStamp(first),
      "x-taxii-date-added-last": formatStamp(last),
    },
  };
}
