// How a node holds a job. A job is a row with a lease, so any node can run it, and another can take it over. Leases
// and due times go by the database's clock, since the nodes' clocks may differ.

import { type RawBuilder, sql } from "kysely";
import type { Engine } from "../../db/engine.ts";
import type { Writer } from "../../db/rows.ts";
import type { JobRow } from "../../db/tables.ts";
import type { Millis } from "../../values/time.ts";
import { dropBlob } from "../storage/blobs.ts";
import { clockMillis, isDue } from "../storage/clock.ts";
import { type Transaction, unseal } from "../storage/database.ts";
import { randomToken } from "../storage/secrets.ts";
import { tuning } from "../storage/tuning.ts";
import type { Job } from "./job.ts";
import { PENDING, RELEASED } from "./queue.ts";
import { type Crashes, retryDelay } from "./setbacks.ts";
import { MOST_PER_OWNER } from "./tracks.ts";

export const LEASE = tuning.lease;

/** The job was stopped, or another node has taken it over, so this one must write nothing more for it. */
export class LeaseLost extends Error {}

type Leased = Pick<JobRow, "id" | "lease">;
type JobChanges = { [K in keyof JobRow]?: JobRow[K] | RawBuilder<JobRow[K]> };

const inFuture = (engine: Engine, delay: number) => sql<Millis>`${clockMillis(engine)} + ${delay}`;

const CANDIDATE = ["id", "kind", "owner_id", "track", "run_at", "lease", "lease_until", "place", "crashes"] as const;
export type Candidate = Pick<JobRow, (typeof CANDIDATE)[number]> & { now: Millis };

/** The first job of each lane, oldest first. Of an owner's long queue, only as many as could be under way at once. */
export function firstInLanes(engine: Engine): Promise<Candidate[]> {
  const isFirstInLane = sql<boolean>`not exists (select 1 from job as earlier
    where earlier.lane = job.lane and earlier.position < job.position and earlier.state in ('queued', 'running'))`;
  const rank = sql<number>`row_number() over (partition by owner_id, track, lease is null order by position)`;
  const first = engine.reads.selectFrom("job").where(PENDING).where(isFirstInLane);
  return engine.reads
    .selectFrom(first.select([...CANDIDATE, "position", rank.as("rank")]).as("first"))
    .select([...CANDIDATE, clockMillis(engine).as("now")])
    .where(sql<boolean>`(rank <= ${MOST_PER_OWNER} or lease is not null or owner_id is null)`)
    .orderBy("position")
    .execute();
}

/** Whether the job is due and nobody holds it. `every` is the interval of a recurring job. */
export const isReady = ({ run_at, lease_until, now }: Candidate, every = 0) =>
  isDue(run_at, now, Math.max(every, retryDelay(Infinity))) && isDue(lease_until ?? 0, now, LEASE);

/** Takes the job for this node. The result is undefined if another node has touched it since it was seen. */
export function leaseJob(engine: Engine, seen: Candidate, crashes: Crashes): Promise<JobRow | undefined> {
  return engine.transaction((db) =>
    db
      .updateTable("job")
      .set({
        state: "running",
        lease: randomToken(12),
        lease_until: inFuture(engine, LEASE),
        place: null,
        crashes: Object.keys(crashes).length > 0 ? JSON.stringify(crashes) : null,
      })
      .where("id", "=", seen.id)
      .where(PENDING)
      .where("run_at", "=", seen.run_at)
      .where("track", "=", seen.track)
      .where(sql<boolean>`coalesce(lease_until, 0) = ${seen.lease_until ?? 0}`)
      .returningAll()
      .executeTakeFirst(),
  );
}

async function changeLeased({ db }: Writer, { id, lease }: Leased, changes: JobChanges): Promise<void> {
  const { numUpdatedRows } = await db
    .updateTable("job")
    .set(changes as Partial<JobRow>)
    .where("id", "=", id)
    .where("lease", "=", lease)
    .executeTakeFirst();
  if (numUpdatedRows === 0n) throw new LeaseLost(`Job ${id} is no longer this node's.`);
}

export const changeJob = (engine: Engine, job: Leased, changes: JobChanges) =>
  engine.transaction((db) => changeLeased({ engine, db }, job, changes));

export const renewLease = (engine: Engine, job: Leased) =>
  engine.transaction((db) => changeLeased({ engine, db }, job, { lease_until: inFuture(engine, LEASE) }));

/**
 * Records that the job got further. Call it in the write that did the work, so that the two commit together or not at
 * all. The job's setbacks are forgotten, unless it has saved the same progress before.
 */
export function saveProgress<P>(tx: Transaction, job: Job<unknown, P>, progress: NoInfer<P>): Promise<void> {
  const text = JSON.stringify(progress);
  return changeLeased(unseal(tx), job, {
    progress: text,
    active_at: clockMillis(unseal(tx).engine),
    attempts: sql`case when progress = ${text} then attempts else 0 end`,
    crashes: sql`case when progress = ${text} then crashes end`,
    place: null,
  });
}

/** Records the progress of work that would have to be done again if the job were cut off, such as reading its file. */
export const showProgress = <P>(tx: Transaction, job: Job<unknown, P>, progress: NoInfer<P>) =>
  changeLeased(unseal(tx), job, { progress: JSON.stringify(progress), active_at: clockMillis(unseal(tx).engine) });

/** Releases the job, to run again after `delay`. */
export const postponeJob = (engine: Engine, job: Leased, delay: number, changes?: JobChanges) =>
  engine.transaction((db) =>
    changeLeased({ engine, db }, job, { ...RELEASED, run_at: inFuture(engine, delay), ...changes }),
  );

/** Ends the job, and drops its file unless it is wanted later. */
export function finishJob(
  engine: Engine,
  job: Leased,
  { failure, keepFile }: { failure?: string; keepFile?: boolean } = {},
): Promise<void> {
  return engine.transaction(async (db) => {
    const state = failure === undefined ? "completed" : "failed";
    const ending = { state, failure: failure ?? null, finished_at: clockMillis(engine) } as const;
    await changeLeased({ engine, db }, job, { ...RELEASED, ...ending });
    if (!keepFile) await dropBlob({ engine, db }, { job_id: job.id });
  });
}
