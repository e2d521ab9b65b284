// A tag that is renamed or deleted in an owner changes in the MISP records that it keeps, too.
import { sql } from "kysely";
import { updateRows } from "../../../db/rows.ts";
import type { MispRecordRow } from "../../../db/tables.ts";
import { withRenamedTags } from "../../../formats/misp/records.ts";
import { fold } from "../../../values/text.ts";
import type { CoreTx } from "../../access/write-gate.ts";
import { redateEvents } from "./misp-records.ts";

const CHUNK = 500;

/** Without a `successor` the tag is taken off. Records above the writer's clearance keep it, as hidden items do. */
export async function retagMispRecords(tx: CoreTx, name: string, successor?: string): Promise<void> {
  const [key, now] = [fold(name), tx.ledger.firstStamp];
  // The engines ignore the case of ASCII only, and JSON escapes some characters, so any other character is a wildcard.
  const pattern = `%${key.replace(/[^\w :=-]+/g, "%")}%`;
  for (const part of ["event", "attribute"]) {
    for (let last = { number: 0, id: 0 }, isFull = true; isFull; ) {
      const { rows } = await sql<Pick<MispRecordRow, "id" | "number" | "event_id" | "dated_at" | "json">>`
        select id, number, event_id, dated_at, json from misp_record
        where owner_id = ${tx.owner.id} and part = ${part} and number >= ${last.number} and (number > ${last.number} or id > ${last.id})
          and level <= ${tx.clearance} and lower(json) like ${pattern} order by number, id limit ${CHUNK}`.execute(
        tx.db,
      );
      const changed = rows.flatMap((row) => {
        const json = withRenamedTags(row.json, (one) => (fold(one) === key ? successor : one));
        return json === row.json ? [] : { ...row, json };
      });
      const changes = changed.map(({ id, json, dated_at }) => ({
        id,
        json,
        written_at: now,
        dated_at: Math.max(dated_at, now),
      }));
      await updateRows(tx, "misp_record", ["id"], changes);
      const eventIds = changed.map(({ event_id }) => event_id);
      await redateEvents(tx, eventIds);
      [last, isFull] = [rows.at(-1) ?? last, rows.length === CHUNK];
    }
  }
}
