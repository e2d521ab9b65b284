// What is kept with an Event group and shows nowhere else: its header, its reports, and the attributes that are no indicator.
import { sql } from "kysely";
import type { MispEventHeader } from "../../formats/misp/writing/shapes.ts";
import type { JsonObject } from "../../formats/reading/json-values.ts";
import { type Page, type Paged, slicesOf } from "../../values/items.ts";
import type { VisibleItem } from "../access/read-gate.ts";
import type { CallerScope } from "../access/scope.ts";
import type { AttributeHit } from "./model.ts";
import { isShownRecord, some } from "./reading/conditions.ts";
import { loadEvents } from "./reading/headers.ts";
import { keptAttributes } from "./reading/kept-attributes.ts";
import { scanRows, viewIn } from "./reading/view.ts";
import { contentsOf } from "./searching/contents.ts";
import { viewEvent } from "./searching/search-events.ts";
import { CHUNK } from "./searching/walk.ts";

async function sentView(scope: CallerScope, { id }: VisibleItem) {
  const view = viewIn(scope, true);
  return (await loadEvents(view, [id])).get(id)?.isSent ? view : undefined;
}

/** Undefined if no source sent the group as a MISP event, or if that event is for another organization. */
export async function keptHeader(scope: CallerScope, group: VisibleItem): Promise<MispEventHeader | undefined> {
  const view = await sentView(scope, group);
  return view && (await viewEvent({ scopes: [scope], asKeeper: true }, String(group.id)))?.header;
}

export async function otherAttributes(
  scope: CallerScope,
  group: VisibleItem,
  { start, limit }: Page,
): Promise<Paged<AttributeHit & { hasData: boolean }>> {
  const view = await sentView(scope, group);
  if (!view) return { total: 0, rows: [] };
  const records = await scanRows(
    view,
    sql<{ id: number }>`select record.id from misp_record as record
      where record.event_id = ${group.id} and record.part = 'attribute' and record.deleted = 0 and record.ended is null
        and not ${some(sql`from misp_key where misp_key.record_id = record.id and misp_key.type <> ''`)} and ${isShownRecord(view)}
      order by record.number`,
  );
  const rows = [];
  for (const slice of slicesOf(records.slice(start, start + limit), CHUNK)) {
    const hits = await keptAttributes(
      view,
      slice.map(({ id }) => id),
    );
    for (const hit of hits.sort((one, other) => one.id - other.id))
      rows.push({ ...hit, hasData: hit.record?.hasData ?? false });
  }
  return { total: records.length, rows };
}

export async function keptReports(
  scope: CallerScope,
  group: VisibleItem,
  { start, limit }: Page,
): Promise<Paged<JsonObject>> {
  const [view, rows] = [await sentView(scope, group), [] as JsonObject[]];
  let total = 0;
  for await (const reports of view ? contentsOf(view, group.id, {}, {}).EventReport : [])
    for (const report of reports) if (total++ >= start && rows.length < limit) rows.push(report);
  return { total, rows };
}
