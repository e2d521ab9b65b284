// What must be counted from indicators: which stand-in events exist, how much an event holds, and its last change.
import { sql } from "kysely";
import type { Millis, Stamp } from "../../../values/time.ts";
import { lastWrite, visible } from "../../access/read-gate.ts";
import { linkHolds } from "../../items/links.ts";
import { Memory } from "../../storage/memory.ts";
import { SPAN, standInId } from "../ids.ts";
import {
  asFlag,
  IS_NOT_BLOCKED,
  IS_PLAIN_LINK,
  isOpenItem,
  isShownRecord,
  isTouched,
  SIDES,
  type Sql,
  some,
  standInSource,
  VALUE_COUNT,
} from "./conditions.ts";
import { type EventFacts, standInFacts } from "./headers.ts";
import { queryOver, scanRows, type View } from "./view.ts";

export interface StandIn {
  id: number;
  source: string;
  count: number;
  at: Stamp;
  added: Millis;
}

/** Of an event's group: how many attributes its plain links make, and the last change that shows in the event. */
export interface Linked {
  id: number;
  /** How many indicators have a plain link to it. */
  links: number;
  count: number;
  at: Stamp;
}

const inSpan = (column: Sql, span: number) => sql`${column} >= ${span * SPAN} and ${column} < ${(span + 1) * SPAN}`;

/** An indicator may leave a stand-in event in many ways, so any change in its span dates the event. */
export async function standInsOf(view: View, span: number): Promise<StandIn[]> {
  const { scope } = view;
  // The `limit` makes both engines work out each indicator's source only once.
  const rows = await scanRows(
    view,
    sql<Omit<StandIn, "id" | "source"> & { source: string | null }>`
      select source, cast(sum(count) as integer) as count, max(at) as at, min(added) as added from (
        select ${standInSource(view)} as source, item.active * ${VALUE_COUNT} as count, item.changed_at as at, item.date_added as added
        from item where item.kind = 'indicator' and ${inSpan(sql`item.id`, span)} and ${visible(scope, "item")} limit ${SPAN}
      ) as held group by source
      union all
      select null, 0, coalesce(max(changed_at), 0), 0 from tombstone
      where ${inSpan(sql`item_id`, span)} and kind = 'indicator' and owner_id + 0 = ${scope.owner.id} and level <= ${scope.clearance} and private_to = 0`,
  );
  const at = Math.max(...rows.map((row) => row.at));
  return rows.flatMap(({ source, ...row }) =>
    source === null ? [] : { ...row, id: standInId(Number.parseInt(source, 10) || scope.owner.id, span), source, at },
  );
}

export function factsOfStandIn(view: View, { id, source, at, added, count }: StandIn): EventFacts {
  const facts = standInFacts(view, id, source, at, added);
  facts.header.attribute_count = String(count);
  return facts;
}

/** `narrowing` picks links by one of their ends. An indicator that was hidden counts by its tombstone. */
function linkedOf(view: View, narrowing: (item: Sql, event: Sql) => Sql): Promise<Linked[]> {
  const { scope } = view;
  const isStillAccused = some(sql`from claim where claim.item_id = item.id and claim.source_id + 0 = link.source_id
    and claim.outdated = 0 and claim.withdrawn = 0 and claim.verdict is null`);
  const isOwn = sql`${linkHolds(scope)} and ${IS_PLAIN_LINK} and ${isOpenItem(view)}`;
  const isKept = some(sql`from item_key cross join misp_key cross join misp_record as record
    where item_key.item_id = item.id and misp_key.owner_id = item.owner_id and misp_key.key = item_key.key and misp_key.type = item_key.type
      and record.id = misp_key.record_id and record.event_id + 0 = event.id and record.is_current = 1 and record.deleted = 0 and record.ended is null`);
  const sides = SIDES.map(
    ([near, far]) => sql`select event.id as event_id, item.id as item_id, ${asFlag(IS_PLAIN_LINK)} as links,
        case when ${visible(scope, "item")} and ${isOwn} and not ${isKept} then ${VALUE_COUNT} else 0 end as count,
        case when not (${visible(scope, "item")})
          then coalesce((select max(changed_at) from tombstone where tombstone.item_id = item.id and tombstone.level <= ${scope.clearance} and tombstone.private_to = 0), 0)
          when (${isOwn}) or item.via is not null or ${isTouched("item")} or (${IS_NOT_BLOCKED} and ${isStillAccused}) then item.changed_at else 0 end as at
      from link cross join item as event cross join item
      where ${narrowing(near, far)} and event.id = ${far} and event.owner_id + 0 = ${scope.owner.id} and event.kind || '' = 'group' and event.type = 'Event'
        and item.id = ${near} and item.kind || '' = 'indicator'`,
  );
  return scanRows(
    view,
    sql<Linked>`select event_id as id, cast(sum(links) as integer) as links, cast(sum(count) as integer) as count, max(at) as at from (
      select event_id, max(links) as links, max(count) as count, max(at) as at from (${sql.join(sides, sql` union all `)}) as ends group by event_id, item_id
    ) as held group by event_id`,
  );
}

export const linkedOfGroups = async (view: View, ids: readonly number[]) =>
  ids.length === 0 ? [] : linkedOf(view, (_item, event) => sql`${event} in (${sql.join(ids)})`);

interface Spans {
  /** The tallies reflect all of the owner's writes up to this stamp, and perhaps some later ones. */
  stamp: Stamp;
  spans: Map<number, { standIns: StandIn[]; linked: Linked[] }>;
}

/** An event that was changed may have been hidden or restricted, which moves its indicators into stand-in events. */
async function spansChangedAfter(view: View, stamp: Stamp): Promise<number[]> {
  const [owner, size] = [view.scope.owner.id, sql.lit(SPAN)];
  const since = sql`owner_id = ${owner} and changed_at > ${stamp}`;
  const linked = SIDES.map(
    ([near, far]) => sql`select ${near} / ${size} from item as event cross join link
      where event.owner_id = ${owner} and event.changed_at > ${stamp} and event.kind || '' = 'group' and event.type = 'Event' and ${far} = event.id`,
  );
  const rows = await scanRows(
    view,
    sql<{ span: number }>`select id / ${size} as span from item where ${since}
      union select case when kind = 'group' then -1 else item_id / ${size} end from tombstone where ${since}
      ${stamp > 0 ? sql`union ${sql.join(linked, sql` union `)}` : sql``}`,
  );
  const spans = rows.map(({ span }) => span);
  // The links of a deleted group have gone with it, so any span may have changed.
  return spans.includes(-1) && stamp > 0 ? spansChangedAfter(view, 0) : spans.filter((span) => span >= 0);
}

const tallied = new Memory<Spans>();

/** For all of the owner's events. Only the spans that have changed since the last call are read again. */
export async function talliesOf(view: View): Promise<{ standIns: StandIn[]; linked: Map<number, Linked> }> {
  const { scope, key } = view;
  const [known, stamp] = [tallied.get(scope.store, key), await lastWrite(scope)];
  const spans = new Map(known?.spans);
  for (const span of known?.stamp === stamp ? [] : await spansChangedAfter(view, known?.stamp ?? 0))
    spans.set(span, {
      standIns: await standInsOf(view, span),
      linked: await linkedOf(view, (item) => inSpan(item, span)),
    });
  tallied.set(scope.store, key, { stamp, spans });
  const linked = new Map<number, Linked>();
  for (const { id, links, count, at } of [...spans.values()].flatMap((span) => span.linked)) {
    const sum = linked.get(id);
    linked.set(id, {
      id,
      links: links + (sum?.links ?? 0),
      count: count + (sum?.count ?? 0),
      at: Math.max(at, sum?.at ?? 0),
    });
  }
  return { standIns: [...spans.values()].flatMap(({ standIns }) => standIns), linked };
}

const keptCountRows = queryOver<{ event_id: number; count: number }>(
  (view, among) => sql`select record.event_id, cast(count(*) as integer) as count from misp_record as record
    where ${among("record.event_id")} and record.part = 'attribute' and record.deleted = 0 and record.ended is null and ${isShownRecord(view)}
    group by record.event_id`,
  { isLong: true },
);

/** By event: how many live attributes the reader may have of those that its sources sent. */
export const keptCounts = async (view: View, eventIds: readonly number[]) =>
  new Map((await keptCountRows(view, eventIds)).map(({ event_id, count }) => [event_id, count]));
