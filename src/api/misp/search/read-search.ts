// Turns the parameters of a search into the core's question, and into what the answer is to hold.
import type { AttributeHit, Extras, MispSearch, Range } from "../../../core/misp-events/index.ts";
import { invalid } from "../../../values/errors.ts";
import { quote, sameName } from "../../../values/text.ts";
import { parseTime, SECOND } from "../../../values/time.ts";
import { type Asked, namesIn } from "../request/asked.ts";
import { daysOf, fitsPattern, overlap, readFlag, readFlagFilter, type Terms } from "../request/parameters.ts";
import { decayScore } from "./decay.ts";

export type Subject = "attributes" | "events" | "objects";

/** The fields of an event by which a list of events can be sorted. */
export const EVENT_ORDERS = namesIn(
  "id timestamp date publish_timestamp info uuid threat_level_id analysis distribution published attribute_count",
);

export interface Order {
  by: string;
  descending: boolean;
}

export interface Search {
  search: MispSearch;
  extras: Extras;
  /** An order that the core does not have. */
  sort?: Order;
  enforceWarninglist: boolean;
  includes: Record<"eventTags" | "withoutLocalTags" | "eventUuid" | "context" | "decayScore" | "correlations", boolean>;
  metadata: boolean;
}

/** These ask for things that threatkeep does not have, or trim what it never sends. None of them selects records. */
export const HARMLESS = namesIn(
  `sgReferenceOnly includeProposals includeAllTags includeGalaxy includeFeedCorrelations includeServerCorrelations
  includeRelatedTags includeGranularCorrelations includeSightingdb includeWarninglistHits
  includeAnalystData includeFullModel includeScoresOnEvent includeAttributeUuid includeAttachments includeTagRelations
  decayingModel modelOverrides excludeGalaxy noSightings noShadowAttributes noEventReports
  allow_proposal_blocking pretty metadata headerless requested_attributes requested_obj_attributes ignore returnFormat`,
);

/** Filters of MISP's for which 0 selects something. */
const ZERO_IS_FILTER = namesIn(
  "distribution attribute_distribution sharinggroup sharing_group_id disable_correlation value1 value2",
);

function readDeleted(given: unknown): MispSearch["deleted"] {
  if (given === undefined) return undefined;
  if (given === "only") return "only";
  const flag = readFlagFilter("deleted", given);
  return flag === undefined ? "both" : flag ? "only" : "live";
}

/** MISP ignores an order that names no field. One that it would apply, and we cannot, is refused. */
function readOrder(text: string | undefined, subject: Subject): Order | undefined {
  const [, model = "", field = "", direction = ""] =
    /^(?:(\w+)\.)?(\w+)(?: +(asc|desc))?$/i.exec(text?.trim() ?? "") ?? [];
  const order = { by: field.toLowerCase(), descending: direction.toLowerCase() === "desc" };
  if (!EVENT_ORDERS.has(order.by) && !/^(event_id|type|category|value)$/.test(order.by) && !text?.includes(","))
    return undefined;
  const isOwn = model === "" || subject.startsWith(model.toLowerCase());
  if (isOwn && (subject === "events" ? EVENT_ORDERS.has(order.by) : /^(id|timestamp)$/.test(order.by))) return order;
  throw invalid(
    `threatkeep cannot put ${subject} in the order ${quote(text ?? "")}. Order them by id or by timestamp.`,
  );
}

export const withoutWildcards = (text: string) => text.replace(/^%+|%+$/g, "");

/** `searchall` and `quickFilter` hold the text, or else are a flag that says that `value` holds it. */
function readText(asked: Asked, value: Terms | undefined): Pick<MispSearch, "text" | "value"> {
  const given = ["searchall", "quickFilter"].map((name) => asked.raw(name));
  const isFlag = (one: unknown) => /^(true|false|0|1)$/.test(typeof one === "object" ? "" : String(one));
  const texts = ["searchall", "quickFilter"].flatMap((name, at) => (isFlag(given[at]) ? [] : (asked.text(name) ?? [])));
  if (texts.length > 1) throw invalid("Give either searchall or quickFilter, but not both.");
  if (texts[0] !== undefined) return { value, text: withoutWildcards(texts[0]) };
  if (!value || !given.some((one) => isFlag(one) && readFlag("searchall", one))) return { value };
  const [text, ...others] = [...value.any, ...value.all];
  if (text === undefined || others.length + value.none.length > 0) throw invalid("searchall takes one value.");
  return { text: withoutWildcards(text) };
}

function isWithin(time: unknown, { from = 0, to = Number.POSITIVE_INFINITY }: Range<number>): boolean {
  const seconds = Math.floor((parseTime(String(time)) ?? Number.NaN) / SECOND);
  return seconds >= from && seconds <= to;
}

/** `texts` are the ways to name one thing. */
export function fitsTerms(texts: readonly string[], { any, all, none }: Terms): boolean {
  const has = (term: string) =>
    texts.some((text) => (/^%|%$/.test(term) ? fitsPattern(text, term) : sameName(term, text)));
  return (any.length === 0 || any.some(has)) && all.every(has) && !none.some(has);
}

/** Filters on what a found attribute shows, for which the store has no index. */
function readTests(asked: Asked, subject: Subject): ((hit: AttributeHit) => boolean)[] {
  const tests: ((hit: AttributeHit) => boolean)[] = [];
  for (const field of ["first_seen", "last_seen"]) {
    const period = asked.period(field);
    if (period) tests.push(({ attribute }) => isWithin(attribute[field], period));
  }
  const [name, template] = [asked.terms("object_name"), asked.terms("object_template_uuid")];
  if (name) tests.push(({ object }) => fitsTerms(object ? [object.name] : [], name));
  if (template) tests.push(({ object }) => fitsTerms(object ? [String(object.template_uuid)] : [], template));
  if (subject === "objects") tests.push(({ object }) => object !== undefined);
  return tests;
}

const LARGEST_LIMIT = 1e9;

/** With no limit the first page has everything, so a client that asks for pages until one is empty stops at the second. */
export function readPage(asked: Asked): Pick<MispSearch, "limit" | "page"> {
  const page = asked.count("page") || 1;
  return { page, limit: asked.count("limit") || (page > 1 ? LARGEST_LIMIT : undefined) };
}

export function readSearch(asked: Asked, subject: Subject): Search {
  const isEvents = subject === "events";
  const timestamp = asked.period("timestamp");
  // Elastic takes the last record's time as its cursor, whether or not it asked for an order.
  const order = readOrder(asked.text("order"), subject) ?? (timestamp && { by: "timestamp", descending: false });
  const isCoreOrder = order?.by === "id" || order?.by === "timestamp";
  const tests = isEvents ? [] : readTests(asked, subject);
  const excludeDecayed = asked.flag("excludeDecayed");
  // A threshold matters only where something is to be left out by it.
  if (!excludeDecayed) asked.raw("score");
  const threshold = excludeDecayed && asked.count("score");
  if (threshold) tests.push((hit) => decayScore(hit).every(({ score }) => score >= threshold));
  const { text, value } = readText(asked, asked.terms("value"));
  const { limit, page } = readPage(asked);
  const search: MispSearch = {
    text,
    value,
    type: asked.terms("type"),
    category: asked.terms("category"),
    objectRelation: asked.terms("object_relation"),
    uuid: asked.terms("uuid"),
    eventId: asked.terms("eventid", "event_id"),
    org: asked.terms("org", "orgc_id"),
    tags: asked.terms("tags", "tag"),
    eventTags: asked.terms("event_tags"),
    info: asked.terms("eventinfo"),
    threatLevel: asked.terms("threat_level_id"),
    analysis: asked.terms("analysis"),
    distribution: isEvents ? asked.terms("distribution") : undefined,
    eventTimestamp: overlap(asked.period("event_timestamp"), isEvents ? timestamp : undefined),
    attributeTimestamp: overlap(asked.period("attribute_timestamp"), isEvents ? undefined : timestamp),
    publishTimestamp: overlap(asked.period("publish_timestamp"), asked.period("last")),
    date: daysOf(overlap(asked.period("from"), asked.until("to"), asked.period("date"))),
    toIds: asked.flagFilter("to_ids"),
    published: asked.flagFilter("published"),
    deleted: readDeleted(asked.raw("deleted")),
    excludeDecayed,
    keeps: tests.length > 0 ? (hit) => tests.every((test) => test(hit)) : undefined,
    order: isCoreOrder ? (order as MispSearch["order"]) : undefined,
    limit,
    page,
  };
  const isOn = (name: string) => asked.flag(name) === true;
  const read = {
    search,
    sort: isCoreOrder ? undefined : order,
    extras: {
      attachments: isOn("withAttachments"),
      sightings: isOn("includeSightings"),
      related: asked.flag("includeEventCorrelations") ?? true,
    },
    enforceWarninglist: isOn("enforceWarninglist"),
    metadata: isOn("metadata"),
    includes: {
      eventTags: isOn("includeEventTags"),
      withoutLocalTags: isOn("excludeLocalTags"),
      eventUuid: isOn("includeEventUuid"),
      context: isOn("includeContext"),
      decayScore: isOn("includeDecayScore"),
      correlations: isOn("includeCorrelations"),
    },
  };
  asked.refuseOthers(HARMLESS, ZERO_IS_FILTER);
  return read;
}
