// A bulk report is not a stored file, since each reader may see another part of it. A run records
// where the ids stood, and a download reads the indicators up to there through the gate.
import { sql } from "kysely";
import { outbound, type Scope, scanning, write } from "../../core/access/index.ts";
import { described } from "../../core/items/index.ts";
import { inChunks, selectedItems } from "../../core/query/index.ts";
import type { Store } from "../../core/storage/index.ts";
import { insertRows, newId } from "../../db/rows.ts";
import type { Tables } from "../../db/tables.ts";
import { DAY, type Millis } from "../../values/time.ts";

export type ReportRun = Tables["bulk_report"];

export const REPORT_INTERVAL = DAY;

export const lastRun = ({ db, owner }: Scope): Promise<ReportRun | undefined> =>
  db.selectFrom("bulk_report").selectAll().where("owner_id", "=", owner.id).executeTakeFirst();

const REPLACE_RUN = sql`(owner_id) do update set run_at = excluded.run_at, next_id = excluded.next_id`;

/** Any reader may ask for a run. Under the owner's lock, a new id is above those of all that it holds. */
export const runReport = (scope: Scope): Promise<ReportRun> =>
  write(
    { ...scope, action: "Run the bulk report" },
    async (tx) => {
      const run = { owner_id: tx.owner.id, run_at: tx.now, next_id: await newId(tx) };
      await insertRows(tx, "bulk_report", [run], REPLACE_RUN);
      return run;
    },
    "reader",
  );

/** The owners whose last run is a day old. One that has never had a run gets it with its first download. */
export async function ownersDueForReport({ engine }: Store, now: Millis): Promise<number[]> {
  const due = engine.reads.selectFrom("bulk_report").where("run_at", "<=", now - REPORT_INTERVAL);
  return (await due.select("owner_id").execute()).map(({ owner_id }) => owner_id);
}

const reported = (scope: Scope, { next_id }: ReportRun) =>
  selectedItems(outbound(scanning(scope)), { kind: "indicator", active: true }).where("item.id", "<", next_id);

export const reportedScores = (scope: Scope, run: ReportRun) =>
  inChunks(reported(scope, run).select(["item.id", "type", "name", "rating", "confidence"]), 5000);

export const reportedIndicators = (scope: Scope, run: ReportRun) =>
  inChunks(reported(scope, run).select(described(scope)), 500);
