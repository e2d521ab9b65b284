// A bulk report is not a stored file, since each reader may see a different part of it. A run records the next free id,
// and a download reads the indicators below that id through the read gate.

import { actingTo, outbound, type Scope, write } from "../../core/access/index.ts";
import { describedChunks } from "../../core/items/index.ts";
import { hasIdBelow, type Selection, walkColumns } from "../../core/query/index.ts";
import type { Store } from "../../core/storage/index.ts";
import { isDue, newId, tables } from "../../core/storage/index.ts";
import type { Tables } from "../../db/tables.ts";
import { DAY, HOUR, type Millis } from "../../values/time.ts";

export type ReportRun = Tables["bulk_report"];

export const REPORT_INTERVAL = DAY;

export const lastRun = (scope: Scope): Promise<ReportRun | undefined> =>
  tables(scope).selectFrom("bulk_report").selectAll().where("owner_id", "=", scope.owner.id).executeTakeFirst();

/**
 * Any reader may ask for a run. It takes the owner's lock, so that the new id is above those of all the owner's items.
 */
export const runReport = (scope: Scope): Promise<ReportRun> =>
  write(
    actingTo(scope, "Run the bulk report"),
    async (tx) => {
      const run = { owner_id: tx.owner.id, run_at: tx.now, next_id: await newId(tx) };
      await tables(tx)
        .insertInto("bulk_report")
        .values(run)
        .onConflict((conflict) => conflict.column("owner_id").doUpdateSet(run))
        .execute();
      return run;
    },
    "reader",
  );

/**
 * The owners whose last run is a day old. An owner that has never had a run gets its first one with its first download.
 */
export async function ownersDueForReport(store: Store, now: Millis): Promise<number[]> {
  const runs = await tables(store).selectFrom("bulk_report").select(["owner_id", "run_at"]).execute();
  return runs
    .filter(({ run_at }) => isDue(run_at + REPORT_INTERVAL, now, REPORT_INTERVAL + HOUR))
    .map(({ owner_id }) => owner_id);
}

const reported = ({ next_id }: ReportRun): Selection => ({
  kind: "indicator",
  active: true,
  conditions: [hasIdBelow(next_id)],
});

export const reportedScores = (scope: Scope, run: ReportRun) =>
  walkColumns(outbound(scope), reported(run), ["type", "name", "rating", "confidence"], 5000);

export const reportedIndicators = (scope: Scope, run: ReportRun) =>
  describedChunks(outbound(scope), reported(run), 500);
