// Putting jobs into the queue, and taking them out before they have ended.

import { type SqlBool, sql } from "kysely";
import type { Engine } from "../../db/engine.ts";
import { newId } from "../../db/rows.ts";
import type { JobRow } from "../../db/tables.ts";
import type { Tx } from "../access/write-gate.ts";
import { inCore } from "../access/write-gate.ts";
import { dropBlob } from "../storage/blobs.ts";
import { clockMillis } from "../storage/clock.ts";
import { unseal } from "../storage/database.ts";
import type { JobType } from "./job.ts";
import type { Track } from "./tracks.ts";

export type { JobRow };

export const PENDING = sql<SqlBool>`job.state in ('queued', 'running')`;
export const RELEASED = { lease: null, lease_until: null };

export interface Placement {
  /** The jobs of a lane run one at a time, in the order in which they were queued. By default a job waits for no other. */
  lane?: string;
  /** By default "light", which is for a job that has no file. */
  track?: Track;
}

/** The job waits as `created` until `queueJob`. */
export async function createJob<I>(
  tx: Tx,
  { name: kind }: JobType<I>,
  input: NoInfer<I>,
  lane?: string,
): Promise<number> {
  const id = await newId(unseal(tx));
  const who = { owner_id: tx.owner.id, account_id: tx.account?.id };
  const times = { run_at: 0, created_at: tx.now };
  await unseal(tx)
    .db.insertInto("job")
    .values({
      id,
      kind,
      ...who,
      lane: lane ?? `job ${id}`,
      position: id,
      track: "light",
      state: "created",
      attempts: 0,
      input: JSON.stringify(input),
      ...times,
    })
    .execute();
  return id;
}

/** False if the job was queued before. The runner is woken as soon as the write has committed. */
export async function queueJob<I>(
  tx: Tx,
  _type: JobType<I>,
  id: number,
  input: NoInfer<I>,
  track: Track = "light",
): Promise<boolean> {
  inCore(tx).ledger.hasQueuedJob = true;
  const position = await newId(unseal(tx));
  const { numUpdatedRows } = await unseal(tx)
    .db.updateTable("job")
    .set({ state: "queued", position, track, active_at: tx.now, input: JSON.stringify(input) })
    .where("id", "=", id)
    .where("state", "=", "created")
    .executeTakeFirst();
  return numUpdatedRows > 0n;
}

/** Creates a job and queues it, and gives its id. */
export async function enqueue<I>(
  tx: Tx,
  type: JobType<I>,
  input: NoInfer<I>,
  { lane, track }: Placement = {},
): Promise<number> {
  const id = await createJob(tx, type, input, lane);
  await queueJob(tx, type, id, input, track);
  return id;
}

/**
 * Ends a queued or running job as failed, and gives false if it had ended already. It takes the lease away, so no
 * later chunk of the job can commit, on any node.
 */
export async function stopJob(tx: Tx, id: number, reason: string): Promise<boolean> {
  const { numUpdatedRows } = await unseal(tx)
    .db.updateTable("job")
    .set({ ...RELEASED, state: "failed", failure: reason, finished_at: tx.now })
    .where("id", "=", id)
    .where("owner_id", "=", tx.owner.id)
    .where(PENDING)
    .executeTakeFirst();
  if (numUpdatedRows === 0n) return false;
  await dropBlob(unseal(tx), { job_id: id });
  inCore(tx).ledger.hasQueuedJob = true;
  return true;
}

/** Makes sure that there is one row for each recurring kind, whichever node starts first. */
export function scheduleRecurring(engine: Engine, kinds: readonly string[]): Promise<void> {
  return engine.transaction(async (db) => {
    await db.updateTable("installation").set({ id: 1 }).execute();
    const known = await db.selectFrom("job").select("kind").where(PENDING).where("owner_id", "is", null).execute();
    for (const kind of kinds.filter((wanted) => !known.some((job) => job.kind === wanted))) {
      const id = await newId({ engine, db });
      await db
        .insertInto("job")
        .values({
          id,
          kind,
          lane: kind,
          position: id,
          track: "light",
          state: "queued",
          run_at: 0,
          attempts: 0,
          input: "null",
          created_at: clockMillis(engine),
        })
        .execute();
    }
    // When the database has only one server, any lease that is left was held by a process that has since ended.
    if (!engine.shared) await db.updateTable("job").set({ lease_until: null }).where(PENDING).execute();
  });
}
