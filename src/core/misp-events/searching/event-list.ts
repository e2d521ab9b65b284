// The events of an owner, first as little more than ids, and then a chunk at a time with their headers.
import { sql } from "kysely";
import { slicesOf } from "../../../values/items.ts";
import type { Stamp } from "../../../values/time.ts";
import { unseal } from "../../storage/database.ts";
import { isStandIn, partsOfStandIn } from "../ids.ts";
import { currentHeaderOf, isLiveGroup, isShownEvent, isTouched, mayHaveRecord, some } from "../reading/conditions.ts";
import { type EventFacts, GROUP_OF_RECORD, loadEvents } from "../reading/headers.ts";
import {
  factsOfStandIn,
  type Linked,
  linkedOfGroups,
  type StandIn,
  standInsOf,
  talliesOf,
} from "../reading/tallies.ts";
import { scanRows, secondsOf, type View } from "../reading/view.ts";

export interface Listed {
  view: View;
  id: number;
  /** Its timestamp in microseconds, counting its attributes. */
  at: Stamp;
  /** When it was last written here. A source may date an event as it likes. */
  writtenAt: Stamp;
  /** How many attributes it has that no source sent. */
  ownCount: number;
  /** False if it surely has none of those, not even deleted ones. */
  mayHaveOwn: boolean;
  standIn?: StandIn;
}

interface GroupRow {
  id: number;
  group_id: number;
  at: Stamp;
  written_at: Stamp;
}

/** Up to this many events, their own links are read, and not the tallies of the whole owner. */
export const FEW_EVENTS = 50;

function groupRows(view: View, ids?: readonly number[]): Promise<GroupRow[]> {
  const { engine, owner } = unseal(view.scope);
  // Those who pull an event that came from another threatkeep must learn when the way that it came has changed.
  const edited = sql`(case when ${isTouched("event")} or event.via is not null then event.changed_at else 0 end)`;
  const later = (column: string) =>
    sql`(case when ${edited} > ${sql.ref(column)} then ${edited} else ${sql.ref(column)} end)`;
  return scanRows(
    view,
    sql<GroupRow>`select record.event_id as id, event.id as group_id, ${later("record.dated_at")} as at, ${later("record.written_at")} as written_at
      from misp_record as record cross join item as event
      where ${ids ? engine.among("record.event_id", ids) : sql`record.owner_id = ${owner.id}`} and record.part = 'event' and record.is_current = 1
        and ${mayHaveRecord(view)} and event.id = ${GROUP_OF_RECORD} and ${isLiveGroup(view)}
      union all
      select event.id, event.id, event.changed_at, event.changed_at from item as event
      where ${ids ? engine.among("event.id", ids) : sql`event.kind = 'group'`} and ${isShownEvent(view)} and not ${some(currentHeaderOf(sql`event.id`))}`,
  );
}

/** All that the reader may have, or those of them with these ids. */
export async function listEvents(view: View, ids?: readonly number[]): Promise<Listed[]> {
  const groupIds = ids?.filter((id) => !isStandIn(id));
  const rows = groupIds?.length === 0 ? [] : await groupRows(view, groupIds);
  let tallies: { standIns: StandIn[]; linked: Map<number, Linked> };
  if (ids && ids.length <= FEW_EVENTS) {
    const linked = await linkedOfGroups(
      view,
      rows.map(({ group_id }) => group_id),
    );
    tallies = { standIns: [], linked: new Map(linked.map((one) => [one.id, one])) };
    for (const span of new Set(ids.filter(isStandIn).map((id) => partsOfStandIn(id).span)))
      tallies.standIns.push(...(await standInsOf(view, span)));
  } else {
    tallies = await talliesOf(view);
  }
  const wanted = ids && new Set(ids);
  return [
    ...rows.map(({ id, group_id, at, written_at }): Listed => {
      const { at: changed = 0, count = 0, links = 0 } = tallies.linked.get(group_id) ?? {};
      return {
        view,
        id,
        at: Math.max(at, changed),
        writtenAt: Math.max(written_at, changed),
        ownCount: id === group_id ? count : 0,
        mayHaveOwn: links > 0,
      };
    }),
    ...tallies.standIns
      .filter(({ id }) => wanted?.has(id) ?? true)
      .map((standIn) => ({
        view,
        id: standIn.id,
        at: standIn.at,
        writtenAt: standIn.at,
        ownCount: standIn.count,
        mayHaveOwn: true,
        standIn,
      })),
  ];
}

export type Headed = Listed & { facts: EventFacts };

/** An event that has been hidden since it was listed is left out. */
export async function* withHeaders(events: readonly Listed[], size = 100): AsyncGenerator<Headed[]> {
  for (const slice of slicesOf(events, size)) {
    const loaded = new Map<number, EventFacts>();
    for (const view of new Set(slice.map((one) => one.view))) {
      const ids = slice.flatMap((one) => (one.view === view && !one.standIn ? one.id : []));
      for (const [id, facts] of await loadEvents(view, ids)) loaded.set(id, facts);
    }
    yield slice.flatMap((listed) => {
      const facts = listed.standIn ? factsOfStandIn(listed.view, listed.standIn) : loaded.get(listed.id);
      if (!facts) return [];
      facts.header.timestamp = secondsOf(Math.max(listed.at, facts.at));
      if (!facts.isSent) facts.header.publish_timestamp = facts.header.timestamp;
      return { ...listed, facts };
    });
  }
}

/** The ids of the events, other than stand-ins, without the work of dating them. */
export const eventIdsOf = async (view: View) => (await groupRows(view)).map(({ id }) => id);
