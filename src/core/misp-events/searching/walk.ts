// Walks an owner's attributes in order, a chunk at a time. Those that sources sent and those that are made of
// indicators lie in different indexes, so each is a stream, and the streams of all owners are merged.
import { sql } from "kysely";
import type { Stamp } from "../../../values/time.ts";
import { visible } from "../../access/read-gate.ts";
import { unseal } from "../../storage/database.ts";
import { isStandIn, itemOfAttribute, ownAttributeId, partsOfStandIn, SPAN } from "../ids.ts";
import type { MispSearch } from "../model.ts";
import { asFlag, IS_PLAIN_LINK, MAY_DIFFER, SIDES, type Sql, some } from "../reading/conditions.ts";
import type { Hit } from "../reading/hit.ts";
import { keptAttributes } from "../reading/kept-attributes.ts";
import { ownAttributes } from "../reading/own-attributes.ts";
import { queryOver, scanRows, type View } from "../reading/view.ts";
import { allConditions, itemConditions, recordConditions } from "./narrowing.ts";
import type { Order, Position } from "./paging.ts";

export interface Walk {
  view: View;
  search: MispSearch;
  order: Order;
  after?: Position;
  /** In the order of time, what was written after this is left out. */
  horizon?: Stamp;
  /** Only these few events, which may be stand-ins. */
  within?: readonly number[];
  /** The only events, apart from stand-ins, that meet the search. */
  events?: readonly number[];
  /** The events whose own tags meet it. */
  taggedEvents: readonly number[];
  /** Only the attributes that are made of indicators. */
  isOwnOnly?: boolean;
  /** The size of the first chunk. */
  firstChunk: number;
}

/** Nothing that the stream gives later lies at or before `reached`. */
interface Step {
  hits: Hit[];
  reached: Position;
}

export const CHUNK = 500;

interface Candidate {
  id: number;
  /** The two keys that it is sorted by. */
  at: number;
  number: number;
  may_differ?: number;
}

/** Within a few events all candidates are sorted once. Otherwise each chunk goes on in the index after the last. */
async function* candidates(
  walk: Walk,
  rows: Sql,
  [at, number]: [Sql, Sql],
  start?: [number, number],
): AsyncGenerator<Candidate[]> {
  const { view, order, within } = walk;
  const [direction, beyond] = order.sign > 0 ? [sql`asc`, sql`>`] : [sql`desc`, sql`<`];
  const sorting = order.isByTime ? sql`${at} ${direction}, ${number} ${direction}` : sql`${number} ${direction}`;
  let [last, size, pending] = [start, Math.min(walk.firstChunk, CHUNK), undefined as Candidate[] | undefined];
  for (; ; size = Math.min(size * 4, CHUNK)) {
    const resumed = !last
      ? sql`true`
      : order.isByTime
        ? sql`(${at}, ${number}) ${beyond} (${last[0]}, ${last[1]})`
        : sql`${number} ${beyond} ${last[1]}`;
    const query = sql<Candidate>`${rows} and ${resumed} order by ${sorting} ${within ? sql`` : sql`limit ${size}`}`;
    if (within) pending ??= (await scanRows(view, query)).reverse();
    const chunk = pending ? pending.splice(-size).reverse() : await scanRows(view, query);
    const end = chunk.at(-1);
    if (end) yield chunk;
    if (!end || chunk.length < size) return;
    last = [end.at, end.number];
  }
}

/** Only in the order of time does each stream know the timestamps of what it gives. */
function timeConditions({ order, search }: Walk, at: Sql): Sql[] {
  const { from, to } = search.attributeTimestamp ?? {};
  const stampOf = (seconds: number) => Math.max(0, Math.min(Math.trunc(seconds * 1e6), Number.MAX_SAFE_INTEGER));
  return [
    ...(from !== undefined && order.isByTime ? [sql`${at} >= ${stampOf(from)}`] : []),
    ...(to !== undefined ? [sql`${at} < ${stampOf(to + 1)}`] : []),
  ];
}

async function* recordSteps(walk: Walk): AsyncGenerator<Step> {
  const { view, search, order, after, horizon, within, events } = walk;
  const [{ engine, owner }, kept] = [unseal(view.scope), (within ?? events)?.filter((id) => !isStandIn(id))];
  if (kept?.length === 0 || walk.isOwnOnly) return;
  const conditions = [
    // The `+ 0` chooses the index: that of the event, or that of the owner's order.
    within ? sql`record.owner_id + 0 = ${owner.id}` : sql`record.owner_id = ${owner.id}`,
    ...(kept
      ? [
          within
            ? sql`${engine.among("record.event_id", kept)}`
            : sql`(select 1 where ${engine.among("record.event_id", kept)}) is not null`,
        ]
      : []),
    ...(horizon === undefined ? [] : [sql`record.written_at <= ${horizon}`]),
    ...timeConditions(walk, sql`record.dated_at`),
    ...recordConditions(view, search, walk.taggedEvents),
  ];
  const rows = sql`select record.id, record.dated_at as at, record.number from misp_record as record
    where record.part = 'attribute' and record.is_current = 1 and ${allConditions(conditions)}`;
  for await (const chunk of candidates(
    walk,
    rows,
    [sql`record.dated_at`, sql`record.number`],
    after && [after[0], after[1]],
  )) {
    const [hits, end] = [
      await keptAttributes(
        view,
        chunk.map(({ id }) => id),
      ),
      chunk.at(-1) as Candidate,
    ];
    const reached = order.of({ at: end.at, id: end.number, eventId: order.sign * Number.MAX_SAFE_INTEGER });
    yield { hits: hits.filter(({ datedBy }) => !order.isByTime || !datedBy), reached };
  }
}

export const recordsGiving = queryOver<{ id: number }>(
  ({ scope }, among) => sql`select distinct misp_key.record_id as id from item_key cross join misp_key
    where ${among("item_key.item_id")} and misp_key.owner_id = ${scope.owner.id} and misp_key.key = item_key.key and misp_key.type = item_key.type`,
);

/** The ids of the indicators that may have something to give to these events. */
function itemsOfEvents({ view: { scope }, order }: Walk, events: readonly number[]): Sql {
  const { engine, owner } = unseal(scope);
  const [groups, spans] = [
    events.filter((id) => !isStandIn(id)),
    events.filter(isStandIn).map((id) => partsOfStandIn(id).span),
  ];
  const inSpans = spans.map(
    (span) =>
      sql`select id from item where owner_id = ${owner.id} and kind = 'indicator' and id >= ${span * SPAN} and id < ${(span + 1) * SPAN}`,
  );
  const linked = SIDES.map(
    ([near, far]) =>
      sql`select ${near} as id from item as event cross join link where ${engine.among("event.id", groups)} and ${far} = event.id and ${IS_PLAIN_LINK}`,
  );
  const given = sql`select item_key.item_id from misp_record as record cross join misp_key cross join item_key
    where ${engine.among("record.event_id", groups)} and misp_key.record_id = record.id and item_key.owner_id = ${owner.id}
      and item_key.key = misp_key.key and item_key.type = misp_key.type`;
  return sql.join(
    [...inSpans, ...(groups.length > 0 ? [...linked, ...(order.isByTime ? [given] : [])] : [])],
    sql` union `,
  );
}

/** In the order of time it also gives the sent attributes that are dated by a later change of their indicator. */
async function* itemSteps(walk: Walk): AsyncGenerator<Step> {
  const { view, search, order, after, horizon, within } = walk;
  const { scope } = view;
  if (within?.length === 0) return;
  const isSent = some(sql`from item_key cross join misp_key where item_key.item_id = item.id
    and misp_key.owner_id = item.owner_id and misp_key.key = item_key.key and misp_key.type = item_key.type`);
  const mayDiffer = order.isByTime ? sql`(${isSent} and ${MAY_DIFFER})` : sql`false`;
  const conditions = [
    order.isByTime || within ? sql`item.kind || '' = 'indicator'` : sql`item.kind = 'indicator'`,
    sql`${visible(scope, "item")}`,
    ...(horizon === undefined ? [] : [sql`item.changed_at <= ${horizon}`]),
    ...timeConditions(walk, sql`item.changed_at`),
    sql`(${allConditions(itemConditions(view, search, walk.taggedEvents))} or ${mayDiffer})`,
  ];
  const from = within
    ? sql`(${itemsOfEvents(walk, within)}) as chosen cross join item where item.id = chosen.id and`
    : sql`item where`;
  const rows = sql`select item.id, item.changed_at as at, item.id as number, ${asFlag(mayDiffer)} as may_differ from ${from} ${allConditions(conditions)}`;
  // A page may have ended in the middle of an indicator's attributes, so the walk starts with that indicator again.
  const start: [number, number] | undefined = after && [
    after[0],
    order.isByTime ? -order.sign * Number.MAX_SAFE_INTEGER : itemOfAttribute(after[1]) - order.sign,
  ];
  const keys: [Sql, Sql] = within ? [sql`item.changed_at + 0`, sql`item.id + 0`] : [sql`item.changed_at`, sql`item.id`];
  for await (const chunk of candidates(walk, rows, keys, start)) {
    const [stamps, end] = [new Map(chunk.map(({ id, at }) => [id, at])), chunk.at(-1) as Candidate];
    const differing = await recordsGiving(
      view,
      chunk.flatMap(({ id, may_differ }) => (may_differ ? id : [])),
    );
    const hits = [
      ...(await ownAttributes(view, [...stamps.keys()])),
      ...(await keptAttributes(
        view,
        differing.map(({ id }) => id),
      )),
    ];
    const edge = order.sign * Number.MAX_SAFE_INTEGER;
    const reached = order.of({
      at: end.at,
      id: order.isByTime ? edge : ownAttributeId(end.id, order.sign > 0 ? 9 : 0),
      eventId: edge,
    });
    // What has changed since the chunk was chosen now lies further on.
    yield { hits: hits.filter(({ datedBy = 0, at }) => !order.isByTime || stamps.get(datedBy) === at), reached };
  }
}

/** Always reads on in the stream that has come least far, and gives what all of them have passed. */
export async function* walkAttributes(walks: readonly Walk[], order: Order): AsyncGenerator<Hit[]> {
  const start = order.of({ at: -order.sign * Number.MAX_VALUE, id: -order.sign * Number.MAX_VALUE });
  // In the order of ids, the attributes of our own making come after all that were sent.
  const firstOwn = order.isByTime || order.sign < 0 ? start : order.of({ at: 0, id: ownAttributeId(0, 0) });
  const streams = walks.flatMap((walk) => [
    { steps: recordSteps(walk), reached: start },
    { steps: itemSteps(walk), reached: firstOwn },
  ]);
  streams.sort((one, other) => order.compare(one.reached, other.reached));
  let waiting: Hit[] = [];
  while (streams.length > 0) {
    const [slowest] = streams as [(typeof streams)[number]];
    const { done, value } = await slowest.steps.next();
    if (done) streams.shift();
    else [waiting, slowest.reached] = [order.sorted([...waiting, ...value.hits]), value.reached];
    const [next] = streams.sort((one, other) => order.compare(one.reached, other.reached));
    const ahead = next ? waiting.findIndex((hit) => order.compare(order.of(hit), next.reached) > 0) : -1;
    const passed = waiting.splice(0, ahead < 0 ? waiting.length : ahead);
    if (passed.length > 0) yield passed;
  }
}
