// Runs a search of attributes, events or objects, and writes its answer as it is found.
import { COSTS } from "../../../core/admission/index.ts";
import {
  type AttributeHit,
  eventIndex,
  type FoundEvent,
  type MispReader,
  type MispSearch,
  searchAttributes,
  searchEvents,
  viewEvent,
  viewObject,
} from "../../../core/misp-events/index.ts";
import type { Answer } from "../../../core/routes/index.ts";
import type { MispEventHeader } from "../../../formats/misp/writing/shapes.ts";
import { Refusal } from "../../../values/errors.ts";
import { quote } from "../../../values/text.ts";
import { jsonArray, mapChunks, textAnswer } from "../answers.ts";
import { JSON_TYPE, MispFailure } from "../failures.ts";
import type { Asked } from "../request/asked.ts";
import { type MispCall, readerOf } from "../route.ts";
import { attributeView, withCorrelations } from "./attribute-view.ts";
import { eventText } from "./event-view.ts";
import { FORMATS, type Writer } from "./formats.ts";
import { type Order, readSearch, type Search, type Subject } from "./read-search.ts";
import { unlistedTest } from "./warnings.ts";

const unpaged = (search: MispSearch): MispSearch => ({ ...search, limit: undefined, page: undefined });

/** The first place of the page, and the place after its last. */
function placesOf({ limit, page = 1 }: MispSearch): [number, number] {
  return limit ? [(page - 1) * limit, page * limit] : [0, Number.POSITIVE_INFINITY];
}

/** A page of the index, in an order that the store does not keep. */
export async function sortedIndex(reader: MispReader, search: MispSearch, { by, descending }: Order, minimal = false) {
  const { total, headers } = await eventIndex(reader, unpaged(search), {
    minimal: minimal && by !== "attribute_count",
  });
  const keyOf = ({ [by]: value }: MispEventHeader) => (/^(info|date|uuid)$/.test(by) ? String(value) : Number(value));
  headers.sort((one, other) => {
    const [a, b] = [keyOf(one), keyOf(other)];
    return (descending ? -1 : 1) * (a < b ? -1 : a > b ? 1 : Number(one.id) - Number(other.id));
  });
  return { total, headers: headers.slice(...placesOf(search)) };
}

async function* findEvents(reader: MispReader, { search, sort, extras }: Search): AsyncGenerator<FoundEvent> {
  if (!sort) return yield* searchEvents(reader, search, extras);
  for (const { id } of (await sortedIndex(reader, search, sort, true)).headers) {
    const event = await viewEvent(reader, id, unpaged(search), extras);
    if (event) yield event;
  }
}

/** All the attributes of the events that are found, as far as the search does not trim them. */
async function* attributesOfEvents(reader: MispReader, read: Search): AsyncGenerator<AttributeHit[]> {
  const { toIds, deleted, tags, excludeDecayed, keeps } = read.search;
  const trim = { toIds, deleted, excludeDecayed, keeps, tags: tags?.none && { none: tags.none } };
  for await (const { header } of findEvents(reader, read))
    yield* searchAttributes(reader, { ...trim, eventId: { any: [header.id] } });
}

interface Tally {
  count: number;
}

async function* counted<T>(chunks: AsyncIterable<T[]>, tally: Tally): AsyncGenerator<T[]> {
  for await (const chunk of chunks) {
    tally.count += chunk.length;
    yield chunk;
  }
}

async function* eventsJson(reader: MispReader, read: Search, tally: Tally): AsyncGenerator<string> {
  yield '{"response":[';
  for await (const event of findEvents(reader, read)) {
    if (tally.count++ > 0) yield ",";
    yield* eventText(event, { metadata: read.metadata, ...read.includes });
  }
  yield "]}";
}

function attributesJson(reader: MispReader, { search, extras, includes }: Search, tally: Tally) {
  const views = mapChunks(counted(searchAttributes(reader, search, extras), tally), (hits) => {
    const plain = hits.map((hit) => attributeView(hit, includes));
    return includes.correlations ? withCorrelations(reader, hits, plain) : plain;
  });
  return jsonArray(views, '{"response":{"Attribute":', "}}");
}

/** An object is found by any of its attributes, and comes whole. */
async function* findObjects(reader: MispReader, { search, extras }: Search): AsyncGenerator<object[]> {
  const [[first, end], seen] = [placesOf(search), new Set<string>()];
  for await (const hits of searchAttributes(reader, unpaged(search))) {
    for (const { object, event } of hits) {
      if (!object || seen.has(object.id) || seen.add(object.id).size <= first) continue;
      const whole = await viewObject(reader, object.id, extras);
      const { id, uuid, info, org_id, orgc_id, distribution } = event;
      if (whole) yield [{ Object: { ...whole, Event: { id, uuid, info, org_id, orgc_id, distribution } } }];
      if (seen.size >= end) return;
    }
  }
}

async function* linesOf(hits: AsyncIterable<AttributeHit[]>, { header = "", line, end }: Writer) {
  let isEmpty = true;
  yield header;
  for await (const chunk of hits) {
    const text = chunk.map(line).join("");
    isEmpty &&= text === "";
    yield text;
  }
  yield end?.(isEmpty) ?? "";
}

/** Exact values find about a row each, and any other search as many as its limit allows. */
function costOf({ value, limit = Number.POSITIVE_INFINITY }: MispSearch, subject: Subject): number {
  const wanted = [...(value?.any ?? []), ...(value?.all ?? [])];
  const isExact = wanted.length > 0 && !wanted.some((one) => one.startsWith("%") || one.endsWith("%"));
  const rows = Math.min(limit, isExact ? wanted.length : Number.POSITIVE_INFINITY);
  return Math.min(COSTS.stream, rows * (subject === "events" ? COSTS.walk : COSTS.detailedRow));
}

export function checkSize({ caller: { directory } }: MispCall, search: MispSearch): void {
  const [mostValues, mostPatterns] = [directory.setting("maxLookupValues"), directory.setting("maxFilterExpressions")];
  const lists = Object.values(search).filter((one) => Array.isArray(one?.any));
  const terms: string[] = lists.flatMap(({ any, all, none }) => [...any, ...all, ...none]);
  const slow = lists.flatMap(({ all }) => all).length + terms.filter((one) => /^%|%$/.test(one)).length;
  if (terms.length > mostValues)
    throw new Refusal("tooLarge", `A search takes at most ${mostValues} values (the setting maxLookupValues).`);
  if (slow > mostPatterns) {
    const what = `${mostPatterns} patterns and terms under AND (the setting maxFilterExpressions)`;
    throw new Refusal("tooLarge", `A search takes at most ${what}.`);
  }
}

export async function readChecked(call: MispCall, asked: Asked, subject: Subject): Promise<Search> {
  const read = readSearch(asked, subject);
  const { search } = read;
  checkSize(call, search);
  if (search.limit) search.pagingKey = `${subject} ${asked.pagingKey()}`;
  if (read.enforceWarninglist) {
    const [fits, isUnlisted] = [search.keeps, await unlistedTest(call.caller)];
    search.keeps = fits ? (hit) => fits(hit) && isUnlisted(hit) : isUnlisted;
  }
  await call.ticket.reserve(costOf(search, subject));
  return read;
}

export async function answerSearch(call: MispCall, asked: Asked, subject: Subject): Promise<Answer<object>> {
  const name =
    asked
      .text("returnFormat")
      ?.toLowerCase()
      .replace(/^download$/, "json") ?? "json";
  const format = subject === "objects" ? undefined : FORMATS.get(name);
  if (!format && name !== "json") {
    const known = subject === "objects" ? "json" : ["json", ...FORMATS.keys()].join(", ");
    const hint = "Block lists have the formats of firewalls and resolvers, and the command export writes STIX.";
    throw new MispFailure(404, `Invalid output format ${quote(name)}. The formats are: ${known}. ${hint}`);
  }
  const [writer, isEverything] = [format?.writer(asked, call), asked.flag("ignore")];
  const [read, reader, tally] = [await readChecked(call, asked, subject), readerOf(call), { count: 0 }];
  const { search, extras } = read;
  if (format?.isForDetection && !isEverything)
    Object.assign(search, { toIds: search.toIds ?? true, published: search.published ?? true, excludeDecayed: true });

  function pieces(): AsyncIterable<string> {
    if (subject === "objects") return jsonArray(counted(findObjects(reader, read), tally), '{"response":', "}");
    if (!writer) return (subject === "events" ? eventsJson : attributesJson)(reader, read, tally);
    const hits = subject === "events" ? attributesOfEvents(reader, read) : searchAttributes(reader, search, extras);
    return linesOf(counted(hits, tally), writer);
  }
  return textAnswer(call, pieces(), (isWhole) => ({
    "content-type": format?.mediaType ?? JSON_TYPE,
    "x-export-module-used": name,
    "x-response-format": name === "json" || name === "csv" ? name : "txt",
    // What is left out is left out before the page is cut, so no page is short.
    "x-skipped-elements-count": 0,
    ...(isWhole && { "x-result-count": tally.count }),
  }));
}
