// The search for attributes. It takes the shortest way that its filters allow, and tests each attribute in full.

import { slicesOf } from "../../../values/items.ts";
import { isStandIn } from "../ids.ts";
import type { AttributeHit, Extras, MispId, MispReader, MispSearch } from "../model.ts";
import { addExtras } from "../reading/extras.ts";
import { eventIdsNamed, loadEvents } from "../reading/headers.ts";
import type { Hit } from "../reading/hit.ts";
import { type View, viewsOf } from "../reading/view.ts";
import { attributesNamed, attributesWithValues } from "./by-name.ts";
import { eventIdsOf, FEW_EVENTS, listEvents, withHeaders } from "./event-list.ts";
import { attributeTest, eventTest, eventTests, isWithin, patternOf, tagTest } from "./filters.ts";
import { neededOf, wantedTags } from "./narrowing.ts";
import { horizonOf, Order, Page } from "./paging.ts";
import { CHUNK, type Walk, walkAttributes } from "./walk.ts";

/** The values of which each match has one, if none of them is a pattern. */
export function exactValues({ value }: MispSearch): readonly string[] | undefined {
  const values = neededOf(value);
  return values.length > 0 && !values.some(patternOf) ? values : undefined;
}

/** The only events that the search names by id or UUID, if it names any. */
export async function namedEvents(view: View, { eventId, uuid }: MispSearch): Promise<number[] | undefined> {
  const [ids, uuids] = [neededOf(eventId), neededOf(uuid)];
  if (ids.length > 0 && !ids.some(patternOf)) return eventIdsNamed(view, ids);
  if (uuids.length === 0 || uuids.some(patternOf)) return undefined;
  const holding = (await attributesNamed(view, uuids)).map((hit) => hit.eventId);
  return [...new Set([...(await eventIdsNamed(view, uuids)), ...holding])];
}

/** Reads the headers of the events first, where that spares reading their attributes. */
async function eventsFor(view: View, search: MispSearch): Promise<Pick<Walk, "within" | "events" | "taggedEvents">> {
  const [named, tags] = [await namedEvents(view, search), wantedTags(search)];
  const within = named && named.length <= FEW_EVENTS ? named : undefined;
  if (tags.length === 0 && (within || eventTests(search).length === 0))
    return { within, events: named, taggedEvents: [] };
  const [meets, isTagged] = [eventTest(search), tagTest({ any: tags })];
  const [events, taggedEvents]: [number[], number[]] = [[], []];
  for (const ids of slicesOf(named?.filter((id) => !isStandIn(id)) ?? (await eventIdsOf(view)), 100))
    for (const { id, header } of (await loadEvents(view, ids)).values()) {
      if (meets(header)) events.push(id);
      if (isTagged(header.Tag)) taggedEvents.push(id);
    }
  return { within, events, taggedEvents };
}

/** An event's timestamp counts the changes of its attributes, which the header of a hit does not. */
async function byEventTimestamp(
  views: readonly View[],
  { eventTimestamp, ...search }: MispSearch,
): Promise<MispSearch> {
  if (!eventTimestamp) return search;
  const fitting = new Set<string>();
  for (const view of views)
    for await (const events of withHeaders(
      (await listEvents(view)).filter(({ at }) => isWithin(eventTimestamp, Math.floor(at / 1e6))),
    ))
      for (const { id } of events) fitting.add(String(id));
  const named = search.eventId?.any?.length ? {} : { eventId: { ...search.eventId, any: ["0", ...fitting] } };
  return { ...search, ...named, keeps: (hit) => fitting.has(hit.event.id) && (search.keeps?.(hit) ?? true) };
}

/** All that meet the search, in order. Some may lie at or before `after`. */
async function* findAttributes(
  views: readonly View[],
  search: MispSearch,
  order: Order,
  { after, wanted }: Pick<Page, "after" | "wanted">,
): AsyncGenerator<Hit[]> {
  const [meets, values, uuids] = [attributeTest(search), exactValues(search), neededOf(search.uuid)];
  const direct: Hit[][] = [];
  const walks: Walk[] = [];
  for (const view of views) {
    if (values) direct.push(await attributesWithValues(view, values, meets));
    else
      walks.push({ view, search, order, after, firstChunk: Math.max(wanted, 20), ...(await eventsFor(view, search)) });
  }
  if (values) return yield* slicesOf(order.sorted(direct.flat()), CHUNK);
  // An attribute that is named by its UUID needs no walk through its event.
  const named =
    uuids.length > 0 && !uuids.some(patternOf)
      ? await Promise.all(views.map((view) => attributesNamed(view, uuids)))
      : [];
  if (new Set(named.flat().map(({ attribute }) => attribute.uuid)).size === uuids.length && uuids.length > 0)
    return yield* slicesOf(order.sorted(named.flat().filter(meets)), CHUNK);
  const horizon = order.isByTime ? await horizonOf(views) : undefined;
  for await (const hits of walkAttributes(
    walks.map((walk) => ({ ...walk, horizon })),
    order,
  ))
    yield hits.filter(meets);
}

export const publicPart = ({ attribute, event, object, indicators }: Hit): AttributeHit => ({
  attribute,
  event,
  object,
  indicators,
});

/** Gives chunks, none of them empty. */
export async function* searchAttributes(
  reader: MispReader,
  asked: MispSearch,
  extras: Extras = {},
): AsyncGenerator<AttributeHit[]> {
  const views = viewsOf(reader);
  const search = asked.eventTimestamp ? await byEventTimestamp(views, asked) : asked;
  const order = new Order(search, search.attributeTimestamp !== undefined);
  const page = await Page.of(views, search, order, "attributes");
  for await (const found of findAttributes(views, search, order, page)) {
    for await (const hits of addExtras(
      found.filter((hit) => page.takes(hit)),
      extras,
    ))
      yield hits.map(publicPart);
    if (page.wanted === 0) break;
  }
  await page.end();
}

export async function findAttribute(views: readonly View[], id: MispId): Promise<Hit | undefined> {
  for (const view of views) {
    const [hit] = await attributesNamed(view, [id]);
    if (hit) return hit;
  }
  return undefined;
}

/** Undefined if it is absent or hidden. It also gives a deleted attribute. */
export async function viewAttribute(
  reader: MispReader,
  id: MispId,
  extras: Extras = {},
): Promise<AttributeHit | undefined> {
  const found = await findAttribute(viewsOf(reader), id);
  for await (const [hit] of addExtras(found ? [found] : [], extras)) return hit && publicPart(hit);
  return undefined;
}
