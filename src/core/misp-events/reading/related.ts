// What else the reader can see: the events that share an indicator with one, and the tags in use.
import { sql } from "kysely";
import { mispTag, tlpTag } from "../../../formats/misp/writing/fields.ts";
import type { MispEventHeader, MispTag } from "../../../formats/misp/writing/shapes.ts";
import { CLEARANCES } from "../../../values/access.ts";
import { visible } from "../../access/read-gate.ts";
import { linkHolds } from "../../items/links.ts";
import type { MispReader } from "../model.ts";
import { hasRestrictingTag, isShownEvent, SIDES, some } from "./conditions.ts";
import { type EventFacts, loadEvents } from "./headers.ts";
import { briefOf } from "./hit.ts";
import { isAtHome, queryOver, scanRows, type View, viewsOf } from "./view.ts";

const [MAX_COMPARED, MAX_RELATED] = [2000, 100];

const relatedRows = queryOver<{ id: number }>(
  (view, among) => {
    const { scope } = view;
    const held = [
      sql`select to_id as id from link where ${among("from_id")} and ${linkHolds(scope)}`,
      sql`select from_id from link where ${among("to_id")} and ${linkHolds(scope)}`,
    ];
    const others = SIDES.map(
      ([near, far]) => sql`select event.id from shared cross join link cross join item as event
        where ${near} = shared.id and ${linkHolds(scope)} and event.id = ${far} and ${isShownEvent(view)}`,
    );
    // A reader of another organization learns nothing from a value that an event for one organization has too.
    const isOpen = isAtHome(view) ? sql`true` : sql`not ${hasRestrictingTag("item")}`;
    return sql`with shared as materialized (select item.id from (${sql.join(held, sql` union `)}) as held cross join item
        where item.id = held.id and item.kind || '' = 'indicator' and ${visible(scope, "item")} and ${isOpen} order by item.id limit ${MAX_COMPARED})
      ${sql.join(others, sql` union `)} order by 1 desc limit ${MAX_RELATED + 1}`;
  },
  { isLong: true },
);

/** The newest of the events that share one of this event's first indicators. */
export async function relatedEvents(view: View, { group }: EventFacts): Promise<{ Event: MispEventHeader }[]> {
  const rows = group ? await relatedRows(view, [group.id]) : [];
  const events = await loadEvents(
    view,
    rows.flatMap(({ id }) => (id === group?.id ? [] : id)),
  );
  return [...events.values()].sort((one, other) => other.id - one.id).map((event) => ({ Event: briefOf(event) }));
}

/** The TLP tags, and the tags of what the reader may have. Another organization's restricted events give none. */
export async function listMispTags(reader: MispReader): Promise<MispTag[]> {
  const tags = CLEARANCES.map((_name, level) => tlpTag(level));
  for (const view of viewsOf(reader)) {
    const isOpen = isAtHome(view) ? sql`true` : sql`not ${hasRestrictingTag("item")}`;
    const isCarried = some(sql`from item_tag as held cross join item
      where held.tag_id = listed.id and item.id = held.item_id and ${visible(view.scope, "item")} and ${isOpen}`);
    const rows = await scanRows(
      view,
      sql<{
        name: string;
      }>`select name from tag as listed where owner_id = ${view.scope.owner.id} and (declared = 1 or ${isCarried}) order by name_key`,
    );
    for (const { name } of rows) tags.push(mispTag(name));
  }
  return [...new Map(tags.map((tag) => [tag.id, tag])).values()];
}
