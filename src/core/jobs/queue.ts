// The queue. A job is a row with a lease, so any node can run it, and another can take it over.

import { type SqlBool, sql } from "kysely";
import type { Engine } from "../../db/engine.ts";
import { newId, type Writer } from "../../db/rows.ts";
import type { JobRow } from "../../db/tables.ts";
import type { Millis } from "../../values/time.ts";
import type { Tx } from "../access/write-gate.ts";
import { inCore } from "../access/write-gate.ts";
import { dropBlob } from "../storage/blobs.ts";
import { type Transaction, unseal } from "../storage/database.ts";
import { randomToken } from "../storage/secrets.ts";
import { tuning } from "../storage/tuning.ts";
import type { Job, JobType } from "./job.ts";

export type { JobRow };

export const LEASE = tuning.lease;
const PENDING = sql<SqlBool>`job.state in ('queued', 'running')`;

/** Another node has taken the job over, so this one must write nothing more for it. */
export class LeaseLost extends Error {}

/** Leases are timed by the database, since the nodes' clocks may differ. */
const now = (engine: Engine) => sql<Millis>`cast(${engine.clock()} / 1000 as bigint)`;

/**
 * The job waits as `created` until `queueJob`. An owner's jobs share one lane by default, so that they apply in the
 * order in which they were sent.
 */
export async function createJob<I>(
  tx: Tx,
  { name: kind }: JobType<I>,
  input: NoInfer<I>,
  lane = `owner ${tx.owner.id}`,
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
      lane,
      position: id,
      state: "created",
      attempts: 0,
      input: JSON.stringify(input),
      ...times,
    })
    .execute();
  return id;
}

/** False if the job was queued before. The runner is woken as soon as the write has committed. */
export async function queueJob<I>(tx: Tx, _type: JobType<I>, id: number, input: NoInfer<I>): Promise<boolean> {
  inCore(tx).ledger.hasQueuedJob = true;
  const changes = { state: "queued", position: await newId(unseal(tx)), input: JSON.stringify(input) } as const;
  const { numUpdatedRows } = await unseal(tx)
    .db.updateTable("job")
    .set(changes)
    .where("id", "=", id)
    .where("state", "=", "created")
    .executeTakeFirst();
  return numUpdatedRows > 0n;
}

/** Creates a job and queues it, and gives its id. */
export async function enqueue<I>(tx: Tx, type: JobType<I>, input: NoInfer<I>, lane?: string): Promise<number> {
  const id = await createJob(tx, type, input, lane);
  await queueJob(tx, type, id, input);
  return id;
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
          state: "queued",
          run_at: 0,
          attempts: 0,
          input: "null",
          created_at: Date.now(),
        })
        .execute();
    }
    // When the database has only one server, any lease that is left was held by a process that has since ended.
    if (!engine.shared) await db.updateTable("job").set({ lease_until: null }).where(PENDING).execute();
  });
}

const isFree = (engine: Engine) =>
  sql<SqlBool>`job.run_at <= ${now(engine)} and coalesce(job.lease_until, 0) < ${now(engine)}`;

/** The first job of each lane, if it is due and nobody holds it. */
export function readyJobs(engine: Engine): Promise<{ id: number; kind: string }[]> {
  const isFirstInLane = sql<SqlBool>`not exists (select 1 from job as earlier
    where earlier.lane = job.lane and earlier.position < job.position and earlier.state in ('queued', 'running'))`;
  return engine.reads
    .selectFrom("job")
    .select(["id", "kind"])
    .where(PENDING)
    .where(isFree(engine))
    .where(isFirstInLane)
    .orderBy("position")
    .execute();
}

/** Takes the job for this node. The result is undefined if another node took it first. */
export function leaseJob(engine: Engine, id: number): Promise<JobRow | undefined> {
  const lease = {
    state: "running",
    lease: randomToken(12),
    lease_until: sql<Millis>`${now(engine)} + ${LEASE}`,
    attempts: sql<number>`attempts + 1`,
  } as const;
  return engine.transaction((db) =>
    db
      .updateTable("job")
      .set(lease)
      .where("id", "=", id)
      .where(PENDING)
      .where(isFree(engine))
      .returningAll()
      .executeTakeFirst(),
  );
}

type JobChanges = { [K in keyof JobRow]?: JobRow[K] | ReturnType<typeof now> };

async function changeLeased(
  { db }: Writer,
  { id, lease }: Pick<JobRow, "id" | "lease">,
  changes: JobChanges,
): Promise<void> {
  const { numUpdatedRows } = await db
    .updateTable("job")
    .set(changes as Partial<JobRow>)
    .where("id", "=", id)
    .where("lease", "=", lease)
    .executeTakeFirst();
  if (numUpdatedRows === 0n) throw new LeaseLost(`Job ${id} is no longer this node's.`);
}

export const renewLease = (engine: Engine, job: JobRow) =>
  engine.transaction((db) => changeLeased({ engine, db }, job, { lease_until: sql`${now(engine)} + ${LEASE}` }));

/** Call it in the write that did the work, so that the two commit together or not at all. */
export const saveProgress = <P>(tx: Transaction, job: Job<unknown, P>, progress: NoInfer<P>) =>
  changeLeased(unseal(tx), job, { progress: JSON.stringify(progress), attempts: 1 });

const RELEASED = { lease: null, lease_until: null };

/** Releases the job, to run again after `delay`. Unless it `failed`, its count of attempts starts again. */
export function postponeJob(engine: Engine, job: JobRow, delay: number, failed = false): Promise<void> {
  const changes: JobChanges = { ...RELEASED, run_at: sql`${now(engine)} + ${delay}`, ...(!failed && { attempts: 0 }) };
  return engine.transaction((db) => changeLeased({ engine, db }, job, changes));
}

/** Ends the job, and drops its file unless it is wanted later. */
export function finishJob(
  engine: Engine,
  job: JobRow,
  { failure, keepFile }: { failure?: string; keepFile?: boolean } = {},
): Promise<void> {
  return engine.transaction(async (db) => {
    const state = failure === undefined ? "completed" : "failed";
    await changeLeased({ engine, db }, job, { ...RELEASED, state, failure: failure ?? null, finished_at: now(engine) });
    if (!keepFile) await dropBlob({ engine, db }, { job_id: job.id });
  });
}
