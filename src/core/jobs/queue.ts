// The queue. A job is a row with a lease, so any node can run it, and another can take it over.
import { type SqlBool, sql } from "kysely";
import type { Engine } from "../../db/engine.ts";
import { insertRows, newId, type Writer } from "../../db/rows.ts";
import type { JobRow, Tables } from "../../db/tables.ts";
import { notFound } from "../../values/errors.ts";
import type { Page } from "../../values/items.ts";
import { quote, shorten } from "../../values/text.ts";
import { type Millis, SECOND } from "../../values/time.ts";
import type { Scope } from "../access/scope.ts";
import { type Caller, type CallerScope, tryScope } from "../access/scope.ts";
import type { Tx } from "../access/write-gate.ts";
import { dropBlob } from "../storage/blobs.ts";
import { randomToken } from "../storage/secrets.ts";

export type { JobRow };

export const LEASE = 20 * SECOND;
const PENDING = sql<SqlBool>`job.state in ('queued', 'running')`;

/** Another node has taken the job over, so this one must write nothing more for it. */
export class LeaseLost extends Error {}

/** Leases are timed by the database, since the nodes' clocks may differ. */
const now = (engine: Engine) => sql<Millis>`cast(${engine.clock()} / 1000 as bigint)`;

export interface NewJob {
  kind: string;
  input: unknown;
  /** An owner's jobs share one lane by default, so that they apply in the order in which they were sent. */
  lane?: string;
}

/** The job waits as `created` until `queueJob`. */
export async function createJob(tx: Tx, { kind, input, lane = `owner ${tx.owner.id}` }: NewJob): Promise<number> {
  const id = await newId(tx);
  const who = { owner_id: tx.owner.id, account_id: tx.account?.id };
  const times = { run_at: 0, created_at: tx.now };
  await tx.db
    .insertInto("job")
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

/** False if the job was queued before. After the write, emit "job" on the store to start it at once. */
export async function queueJob(tx: Tx, id: number, input?: unknown): Promise<boolean> {
  const changes = { state: "queued", position: await newId(tx), input: JSON.stringify(input) } as const;
  const { numUpdatedRows } = await tx.db
    .updateTable("job")
    .set(changes)
    .where("id", "=", id)
    .where("state", "=", "created")
    .executeTakeFirst();
  return numUpdatedRows > 0n;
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
    // With one server to a database, a lease that is still held was held by a process that is gone.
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

/** Undefined if another node was quicker. */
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

async function changeLeased({ db }: Writer, { id, lease }: JobRow, changes: JobChanges): Promise<void> {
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
export const saveProgress = (writer: Writer, job: JobRow, progress: unknown) =>
  changeLeased(writer, job, { progress: JSON.stringify(progress), attempts: 1 });

const RELEASED = { lease: null, lease_until: null };

/** Gives the job up until `delay` has passed. Unless it `failed`, this start is not held against it. */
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

/** The caller's scope in a job's owner. It must show nowhere unless the caller may see the job. */
export async function scopeOfJob(caller: Caller, id: number): Promise<CallerScope | undefined> {
  const job = await caller.store.engine.reads
    .selectFrom("job")
    .select("owner_id")
    .where("id", "=", id)
    .executeTakeFirst();
  const owner = caller.directory.owners.get(job?.owner_id ?? 0);
  return owner && tryScope(caller, owner);
}

export const ownersJobs = (scope: Scope, kind: string) =>
  scope.db.selectFrom("job").where("job.owner_id", "=", scope.owner.id).where("job.kind", "=", kind);

export const tryJob = (scope: Scope, kind: string, id: number) =>
  ownersJobs(scope, kind).where("id", "=", id).selectAll().executeTakeFirst();

export async function findJob(scope: Scope, kind: string, id: number): Promise<JobRow> {
  const job = await tryJob(scope, kind, id);
  if (!job) throw notFound(`no ${kind} with the id ${id} in ${quote(scope.owner.name)}.`);
  return job;
}

export type JobError = Omit<Tables["job_error"], "job_id">;

const storable = (text: string, length: number) => shorten(text, length).toWellFormed().replaceAll("\0", "\\0");

export const addJobErrors = (writer: Writer, job: JobRow, errors: readonly JobError[]) =>
  insertRows(
    writer,
    "job_error",
    errors.map(({ position, line, text, reason }) => ({
      job_id: job.id,
      position,
      line,
      text: storable(text, 500),
      reason: storable(reason, 2000),
    })),
  );

/** In the order of the file. */
export const jobErrors = (engine: Engine, job: JobRow, { start, limit }: Page): Promise<JobError[]> =>
  engine.scans
    .selectFrom("job_error")
    .select(["position", "line", "text", "reason"])
    .where("job_id", "=", job.id)
    .orderBy("position")
    .limit(limit)
    .offset(start)
    .execute();
