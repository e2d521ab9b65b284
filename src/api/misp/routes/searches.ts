// The searches, the index of events, and the older downloads that are searches under another path.
import { COSTS } from "../../../core/admission/index.ts";
import { eventIndex, type MispSearch, searchAttributes } from "../../../core/misp-events/index.ts";
import { Answer } from "../../../core/routes/index.ts";
import type { MispEventHeader } from "../../../formats/misp/writing/shapes.ts";
import type { JsonObject } from "../../../formats/reading/json-values.ts";
import { invalid } from "../../../values/errors.ts";
import { quote } from "../../../values/text.ts";
import { jsonArray, mapChunks, textAnswer } from "../answers.ts";
import { Asked, namesIn } from "../request/asked.ts";
import { daysOf, fieldsIn, overlap, type Terms } from "../request/parameters.ts";
import { type MispCall, type MispRoute, readerOf } from "../route.ts";
import { attributeView, eventTagsOf } from "../search/attribute-view.ts";
import { EVENT_ORDERS, readPage, type Subject, withoutWildcards } from "../search/read-search.ts";
import { answerSearch, checkSize, readChecked, sortedIndex } from "../search/search.ts";

/** In a path, these words hold the place of an argument that is left out. */
const isPlaceholder = (word: string) => word === "null" || word === "false";

/** The arguments of the path, under the names that their places have. */
function byPlace(positional: readonly string[], names: readonly string[]): JsonObject {
  const extra = positional.slice(names.length).find((word) => !isPlaceholder(word));
  if (extra !== undefined) throw invalid(`The path ends in ${quote(extra)}. Give that filter by name, as NAME:VALUE.`);
  const given = positional.flatMap((word, at) => (isPlaceholder(word) ? [] : [[names[at], word.replaceAll(";", ":")]]));
  return Object.fromEntries(given);
}

const SEARCH_PLACES = ["returnFormat", "value", "type", "category", "org", "tags"];

const searchRoute = (subject: Subject): MispRoute => ({
  path: `/${subject}/restSearch`,
  handle(call) {
    const asked = Asked.in(call, byPlace(call.positional, SEARCH_PLACES));
    if (asked.isEmpty && call.request.method !== "POST")
      throw invalid("A search by GET needs parameters in its path. To send them as JSON, use POST.");
    return answerSearch(call, asked, subject);
  },
});

/** `/attributes/text/download/TYPE/TAGS/EVENT`, where the type may be "all". */
const downloadRoute = (returnFormat: string): MispRoute => ({
  path: `/attributes/${returnFormat}/download/:type`,
  handle(call) {
    const places = byPlace(call.positional.slice(1), ["type", "tags", "eventid"]);
    const { type, ...others } = {
      ...(call.request.query as JsonObject),
      ...places,
      ...call.named,
      ...fieldsIn(call.body),
    };
    const asked = new Asked([
      others,
      { returnFormat, type: type === "all" ? undefined : (ZEEK_GROUPS[`${returnFormat} ${type}`] ?? type) },
    ]);
    return answerSearch(call, asked, "attributes");
  },
});

/** The download for Zeek names kinds of value, and not MISP's types. */
const ZEEK_GROUPS: Record<string, string[]> = {
  "bro ip": ["ip-src", "ip-dst", "ip-src|port", "ip-dst|port", "domain|ip"],
  "bro domain": ["domain", "hostname", "hostname|port", "domain|ip"],
  "bro email": ["email%"],
  "bro software": ["user-agent"],
  "bro filehash": ["md5", "sha1", "sha256", "filename|md5", "filename|sha1", "filename|sha256", "malware-sample"],
};

/** The index looks for a title or an attribute anywhere in the text. */
function containing(terms: Terms | undefined): Terms | undefined {
  const widen = (texts: string[]) => texts.map((text) => `%${withoutWildcards(text)}%`);
  return terms && { any: widen(terms.any), all: widen(terms.all), none: widen(terms.none) };
}

const withoutPrefix = (fields: JsonObject): JsonObject =>
  Object.fromEntries(Object.entries(fields).map(([name, value]) => [name.replace(/^search(?=.)/i, ""), value]));

const HARMLESS_IN_INDEX = namesIn("desc returnFormat");
/** The index's own way to say "either". */
const EITHER = /^2$/;

function readIndex(asked: Asked): MispSearch {
  const [text, published] = [asked.text("all"), asked.raw("published")];
  return {
    text: text && withoutWildcards(text),
    value: containing(asked.barredTerms("attribute")) ?? asked.terms("value"),
    info: containing(asked.barredTerms("eventinfo")),
    eventId: asked.barredTerms("eventid"),
    tags: asked.barredTerms("tag", "tags"),
    org: asked.barredTerms("org"),
    threatLevel: asked.barredTerms("threatlevel"),
    analysis: asked.barredTerms("analysis"),
    distribution: asked.barredTerms("distribution"),
    published:
      typeof published !== "object" && EITHER.test(String(published)) ? undefined : asked.flagFilter("published"),
    date: daysOf(overlap(asked.period("datefrom"), asked.until("dateuntil"))),
    eventTimestamp: asked.period("timestamp"),
    publishTimestamp: asked.period("publish_timestamp", "publishtimestamp"),
    ...readPage(asked),
  };
}

function indexEntry({ Tag, Galaxy, RelatedEvent, ShadowAttribute, ...header }: MispEventHeader): object {
  return { sighting_timestamp: "0", protected: null, ...header, EventTag: eventTagsOf(header.id, Tag) };
}

const minimalEntry = ({ id, uuid, timestamp, published, Orgc }: MispEventHeader) => ({
  id,
  uuid,
  timestamp,
  sighting_timestamp: "0",
  published,
  orgc_uuid: Orgc.uuid,
});

async function listEvents(call: MispCall): Promise<object> {
  const asked = new Asked([call.request.query as JsonObject, call.named, fieldsIn(call.body)].map(withoutPrefix));
  const [search, minimal, reader] = [readIndex(asked), asked.flag("minimal"), readerOf(call)];
  const by = asked.text("sort")?.replace(/^Event\./i, "") ?? "id";
  const order = { by, descending: asked.text("direction")?.toLowerCase() === "desc" };
  if (!EVENT_ORDERS.has(by)) throw invalid(`sort must be one of: ${[...EVENT_ORDERS].join(", ")}.`);
  asked.refuseOthers(HARMLESS_IN_INDEX);
  checkSize(call, search);
  await call.ticket.reserve(Math.min(COSTS.stream, (search.limit ?? COSTS.stream) * COSTS.detailedRow));
  const { total, headers } =
    by === "id" || by === "timestamp"
      ? await eventIndex(reader, { ...search, order: { ...order, by } }, { minimal })
      : await sortedIndex(reader, search, order, minimal);
  return new Answer(200, headers.map(minimal ? minimalEntry : indexEntry), { "x-result-count": total });
}

export const searchRoutes: MispRoute[] = [
  ...(["attributes", "events", "objects"] as const).map(searchRoute),
  ...["text", "bro"].map(downloadRoute),
  { path: "/events/index", handle: listEvents },
  {
    path: "/attributes/index",
    async handle(call) {
      const { search, extras, includes } = await readChecked(call, Asked.in(call), "attributes");
      const hits = searchAttributes(readerOf(call), search, extras);
      return textAnswer(call, jsonArray(mapChunks(hits, (chunk) => chunk.map((hit) => attributeView(hit, includes)))));
    },
  },
];
