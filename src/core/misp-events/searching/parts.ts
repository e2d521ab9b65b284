// Finds one report, or one reference of an object, by its id or its UUID.
import { sql } from "kysely";
import type { MispObject } from "../../../formats/misp/writing/shapes.ts";
import { type JsonObject, textOf } from "../../../formats/reading/json-values.ts";
import { fold } from "../../../values/text.ts";
import { isUuid } from "../../../values/uuid.ts";
import { integerIn } from "../ids.ts";
import type { MispId, MispReader } from "../model.ts";
import { isShownRecord } from "../reading/conditions.ts";
import { readRows, scanRows, type View, viewsOf } from "../reading/view.ts";
import { contentsOf, findObject, idOfReference } from "./contents.ts";

const isNamed = (record: JsonObject, id: MispId) => record.id === id || fold(textOf(record.uuid)) === fold(id);

/** A deleted one too. */
export async function findReport(views: readonly View[], id: MispId) {
  const number = integerIn(id);
  if (number === undefined && !isUuid(id)) return undefined;
  for (const view of views) {
    const named = number
      ? sql`record.owner_id = ${view.scope.owner.id} and record.part = 'report' and record.number = ${number}`
      : sql`record.uuid = ${id.toLowerCase()} and record.part || '' = 'report'`;
    const query = sql<{
      event_id: number;
    }>`select event_id from misp_record as record where ${named} and ${isShownRecord(view)}`;
    for (const { event_id } of await readRows(view, query))
      for await (const reports of contentsOf(view, event_id, { deleted: "both" }, {}).EventReport) {
        const report = reports.find((one) => isNamed(one, id));
        if (report) return { view, report };
      }
  }
  return undefined;
}

/** Undefined if it is absent or hidden. */
export const viewReport = async (reader: MispReader, id: MispId) => (await findReport(viewsOf(reader), id))?.report;

const OBJECTS_AT_ONCE = 1000;

/** A reference has no row of its own, so the objects that may hold it are read. */
export async function findReference(
  views: readonly View[],
  id: MispId,
): Promise<{ object: MispObject; reference: JsonObject } | undefined> {
  if (integerIn(id) === undefined && !isUuid(id)) return undefined;
  const text = `%${isUuid(id) ? id.toLowerCase() : "referenced_uuid"}%`;
  for (const view of views)
    for (let after = 0; after >= 0; ) {
      const rows = await scanRows(
        view,
        sql<{ number: number; json: string }>`select number, json from misp_record as record
          where record.owner_id = ${view.scope.owner.id} and record.part = 'object' and record.number > ${after}
            and lower(record.json) like ${text} and ${isShownRecord(view)} order by record.number limit ${OBJECTS_AT_ONCE}`,
      );
      for (const { number, json } of rows) {
        const sent: JsonObject[] = JSON.parse(json).ObjectReference ?? [];
        if (!sent.some((one) => isNamed({ ...one, id: idOfReference(one) }, id))) continue;
        const { object } = (await findObject([view], String(number))) ?? {};
        const reference = object?.ObjectReference.find((one) => isNamed(one, id));
        if (object && reference) return { object, reference };
      }
      after = rows.length === OBJECTS_AT_ONCE ? (rows.at(-1)?.number ?? -1) : -1;
    }
  return undefined;
}
