// The search for events, their index, and the view of one.

import { sql } from "kysely";
import type { MispEventHeader } from "../../../formats/misp/writing/shapes.ts";
import { groupBy } from "../../../values/items.ts";
import type { Choice, Extras, FoundEvent, MispId, MispReader, MispSearch } from "../model.ts";
import { eventIdsNamed } from "../reading/headers.ts";
import { briefOf } from "../reading/hit.ts";
import { emptyHiddenMentions } from "../reading/mentions.ts";
import { relatedEvents } from "../reading/related.ts";
import { keptCounts } from "../reading/tallies.ts";
import { addViaToEvent } from "../reading/via.ts";
import { scanRows, type View, viewsOf } from "../reading/view.ts";
import { attributesNamed, attributesWithValues } from "./by-name.ts";
import { attributesIn, contentsOf } from "./contents.ts";
import { type Headed, type Listed, listEvents, withHeaders } from "./event-list.ts";
import { attributeTest, eventTest, holdsText, isWithin, tagTest, trimOf } from "./filters.ts";
import { allConditions, neededOf, recordConditions } from "./narrowing.ts";
import { horizonOf, Order, Page } from "./paging.ts";
import { exactValues, namedEvents } from "./search-attributes.ts";

/** Something that an event must have an attribute for, unless its header meets it. */
interface Need {
  search: MispSearch;
  isMetBy?(header: MispEventHeader): boolean;
  /** By view: the events that are known to meet it or, if that is not `exact`, the only ones whose sent attributes may. */
  known: Map<View, { ids: Set<number>; exact: boolean }>;
}

/** An event has all of several values or tags if each is on some attribute, so each is a need of its own. */
const alternativesOf = ({ any = [], all = [] }: Choice = {}) => [
  ...(any.length > 0 ? [any] : []),
  ...all.map((term) => [term]),
];

function needsOf(search: MispSearch): Need[] {
  const { type, category, objectRelation, attributeTimestamp, toIds, deleted, value, text, uuid } = search;
  const shared: MispSearch = {
    type,
    category,
    objectRelation,
    attributeTimestamp,
    toIds,
    deleted,
    value: { none: value?.none },
  };
  const values = alternativesOf(value).map((any) => ({ search: { ...shared, value: { any, none: value?.none } } }));
  const hasChoice = [type, category, objectRelation, shared.value].some((one) =>
    Object.values(one ?? {}).some((terms) => terms?.length),
  );
  const isAsked = hasChoice || attributeTimestamp || toIds !== undefined || deleted === "only";
  const needs: Omit<Need, "known">[] = values.length > 0 ? values : isAsked ? [{ search: shared }] : [];
  for (const any of alternativesOf(search.tags))
    needs.push({ search: { deleted, tags: { any } }, isMetBy: ({ Tag }) => tagTest({ any })(Tag) });
  if (text !== undefined)
    needs.push({
      search: { deleted, text },
      isMetBy: ({ info, Tag }) => holdsText(text, [info, ...Tag.map(({ name }) => name)]),
    });
  for (const any of alternativesOf(uuid))
    needs.push({
      search: { deleted, uuid: { any } },
      isMetBy: (header) => any.some((one) => holdsText(one, [header.uuid])),
    });
  return needs.map((need) => ({ ...need, known: new Map() }));
}

async function knownOf({ search, known }: Need, view: View, isFew: boolean) {
  const [values, uuids, meets] = [exactValues(search), neededOf(search.uuid), attributeTest(search)];
  if (!known.has(view) && (values || uuids.length > 0)) {
    const hits = values
      ? await attributesWithValues(view, values, meets)
      : (await attributesNamed(view, uuids)).filter(meets);
    known.set(view, { ids: new Set(hits.map(({ eventId }) => eventId)), exact: true });
  } else if (!known.has(view) && !isFew) {
    const rows = await scanRows(
      view,
      sql<{
        event_id: number;
      }>`select distinct record.event_id from misp_record as record where record.owner_id = ${view.scope.owner.id}
        and record.part = 'attribute' and ${allConditions(recordConditions(view, search, []))}`,
    );
    known.set(view, { ids: new Set(rows.map(({ event_id }) => event_id)), exact: false });
  }
  return known.get(view);
}

async function meetsNeed(need: Need, { view, id, facts, mayHaveOwn }: Headed, isFew: boolean): Promise<boolean> {
  if (need.isMetBy?.(facts.header)) return true;
  const known = await knownOf(need, view, isFew);
  if (known?.exact) return known.ids.has(id);
  if (known && !known.ids.has(id) && !mayHaveOwn) return false;
  for await (const hits of attributesIn(view, id, need.search, { firstChunk: 10 })) if (hits.length > 0) return true;
  return false;
}

/** The first events are each looked into. After that, one reading of all attributes tells which are worth it. */
const FIRST_EVENTS = 200;

async function* findEvents(
  views: readonly View[],
  search: MispSearch,
  order: Order,
  page: Pick<Page, "after" | "wanted">,
): AsyncGenerator<Headed[]> {
  const needs = needsOf(search);
  const horizon = order.isByTime && search.limit ? await horizonOf(views) : Number.POSITIVE_INFINITY;
  const [byValue, listed] = [needs.find((need) => exactValues(need.search)), [] as Listed[][]];
  for (const view of views) {
    const holding = byValue && (await knownOf(byValue, view, true));
    listed.push(await listEvents(view, holding ? [...holding.ids] : await namedEvents(view, search)));
  }
  const { after } = page;
  const isCandidate = (event: Listed) =>
    event.writtenAt <= horizon &&
    isWithin(search.eventTimestamp, Math.floor(event.at / 1e6)) &&
    (!after || order.compare(order.of(event), after) > 0);
  const [meets, isUntagged] = [
    eventTest({ ...search, eventTimestamp: undefined }),
    tagTest({ none: search.tags?.none }),
  ];
  const isUnnamed = (uuid: string) => !search.uuid?.none?.some((one) => holdsText(one, [uuid]));
  let lookedInto = 0;
  for await (const events of withHeaders(
    order.sorted(listed.flat().filter(isCandidate)),
    Math.min(Math.max(page.wanted, 10), 100),
  )) {
    const found: Headed[] = [];
    for (const event of events.filter(
      ({ facts: { header } }) => meets(header) && isUntagged(header.Tag) && isUnnamed(header.uuid),
    )) {
      let isMet = true;
      for (const need of needs) isMet &&= await meetsNeed(need, event, lookedInto < FIRST_EVENTS);
      if (isMet) found.push(event);
      lookedInto++;
    }
    yield found;
  }
}

async function addCounts(events: readonly Headed[]): Promise<void> {
  for (const [view, own] of groupBy(events, ({ view }) => view)) {
    const counts = await keptCounts(
      view,
      own.flatMap(({ id, standIn }) => (standIn ? [] : id)),
    );
    for (const { id, facts, ownCount } of own) facts.header.attribute_count = String(ownCount + (counts.get(id) ?? 0));
  }
}

export async function wholeHeaders(events: readonly Headed[], { related, via }: Extras): Promise<void> {
  await addCounts(events);
  for (const [view, own] of groupBy(events, ({ view }) => view))
    await emptyHiddenMentions(
      view,
      own.map(({ facts }) => facts.header),
    );
  for (const { view, facts } of via ? events : []) await addViaToEvent(view, facts);
  for (const { view, facts } of related ? events : []) facts.header.RelatedEvent = await relatedEvents(view, facts);
}

const foundEvent = ({ view, id, facts, mayHaveOwn }: Headed, search: MispSearch, extras: Extras): FoundEvent => ({
  header: facts.header,
  contents: contentsOf(view, id, trimOf(search), extras, mayHaveOwn),
});

export async function* searchEvents(
  reader: MispReader,
  search: MispSearch,
  extras: Extras = {},
): AsyncGenerator<FoundEvent> {
  const [views, order] = [viewsOf(reader), new Order(search, search.eventTimestamp !== undefined)];
  const page = await Page.of(views, search, order, "events");
  for await (const found of findEvents(views, search, order, page)) {
    const events = found.filter((event) => page.takes(event));
    await wholeHeaders(events, extras);
    for (const event of events) yield foundEvent(event, search, extras);
    if (page.wanted === 0) break;
  }
  await page.end();
}

/** The headers of one page, and how many events match in all. With `minimal`, their attributes are not counted. */
export async function eventIndex(reader: MispReader, search: MispSearch, { minimal = false } = {}) {
  const [views, order] = [viewsOf(reader), new Order(search, false)];
  const [page, headers] = [await Page.of(views, search, order, "index"), [] as MispEventHeader[]];
  let total = 0;
  for await (const found of findEvents(views, search, order, { wanted: Number.POSITIVE_INFINITY })) {
    const events = found.filter((event) => page.takes(event));
    if (!minimal) await addCounts(events);
    for (const { facts } of events) headers.push({ ...briefOf(facts), attribute_count: facts.header.attribute_count });
    total += found.length;
  }
  await page.end();
  return { total, headers };
}

export async function findEvent(views: readonly View[], id: MispId): Promise<Headed | undefined> {
  for (const view of views)
    for await (const [event] of withHeaders(await listEvents(view, await eventIdsNamed(view, [id]))))
      if (event) return event;
  return undefined;
}

/** Undefined if it is absent or hidden. Of `trim`, only what trims the contents counts. */
export async function viewEvent(
  reader: MispReader,
  id: MispId,
  trim: MispSearch = {},
  extras: Extras = {},
): Promise<FoundEvent | undefined> {
  const event = await findEvent(viewsOf(reader), id);
  if (event) await wholeHeaders([event], extras);
  return event && foundEvent(event, trim, extras);
}

/** Where an event is to be seen: in its group or, if it is a stand-in, among the indicators of its source. */
export async function placeOfEvent(reader: MispReader, id: MispId) {
  const event = await findEvent(viewsOf(reader), id);
  const source = event?.standIn?.source;
  const sourceName = source?.slice(source.indexOf(" ") + 1);
  return event && { ownerName: event.view.scope.owner.name, groupId: event.facts.group?.id, sourceName };
}
