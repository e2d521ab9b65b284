// An owner's jobs and their errors, as features read them.

import { setTimeout as sleep } from "node:timers/promises";
import { insertRows } from "../../db/rows.ts";
import type { Tables } from "../../db/tables.ts";
import { notFound } from "../../values/errors.ts";
import type { Page, Paged } from "../../values/items.ts";
import { quote, shorten } from "../../values/text.ts";
import { SECOND } from "../../values/time.ts";
import type { Scope } from "../access/scope.ts";
import { type Caller, type CallerScope, tryScope } from "../access/scope.ts";
import { listRows } from "../query/listing.ts";
import { engineOf, type Transaction, tables, unseal } from "../storage/database.ts";
import type { Store } from "../storage/store.ts";
import type { Job, JobType } from "./job.ts";
import { PENDING } from "./queue.ts";

/** The caller's scope in a job's owner. Check that the caller may see the job before any answer names that owner. */
export async function scopeOfJob(caller: Caller, id: number): Promise<CallerScope | undefined> {
  const job = await engineOf(caller.store)
    .reads.selectFrom("job")
    .select("owner_id")
    .where("id", "=", id)
    .executeTakeFirst();
  const owner = caller.directory.owners.get(job?.owner_id ?? 0);
  return owner && tryScope(caller, owner);
}

export const ownersJobs = (scope: Scope, ...types: JobType[]) =>
  tables(scope)
    .selectFrom("job")
    .where("job.owner_id", "=", scope.owner.id)
    .where(
      "job.kind",
      "in",
      types.map(({ name }) => name),
    );

export async function tryJob<I, P>(scope: Scope, type: JobType<I, P>, id: number): Promise<Job<I, P> | undefined> {
  const row = await ownersJobs(scope, type).where("id", "=", id).selectAll().executeTakeFirst();
  return row && type.read(row);
}

export async function findJob<I, P>(scope: Scope, type: JobType<I, P>, id: number): Promise<Job<I, P>> {
  const job = await tryJob(scope, type, id);
  if (!job) throw notFound(`no ${type.name} with the id ${id} in ${quote(scope.owner.name)}.`);
  return job;
}

/** One page of the jobs that a query selects, newest first. */
export async function listJobs<I, P>(
  type: JobType<I, P>,
  jobs: ReturnType<typeof ownersJobs>,
  page: Page,
): Promise<Paged<Job<I, P>>> {
  const { total, rows } = await listRows(jobs.selectAll().orderBy("id", "desc"), page);
  return { total, rows: rows.map(type.read) };
}

/** Changes the input or progress of a job that has ended, for example to record that an import was undone. */
export async function reviseJob<I, P>(
  tx: Transaction,
  type: JobType<I, P>,
  id: number,
  revise: (job: Job<I, P>) => Partial<Pick<Job<I, P>, "input" | "progress">>,
) {
  const row = await tables(tx).selectFrom("job").selectAll().where("id", "=", id).executeTakeFirstOrThrow();
  const { input, progress } = revise(type.read(row));
  const changes = { input: JSON.stringify(input), progress: JSON.stringify(progress) };
  await tables(tx).updateTable("job").set(changes).where("id", "=", id).execute();
}

/** Those of the lanes that have a job queued or running. */
export async function busyLanes(store: Store, lanes: readonly string[]): Promise<Set<string>> {
  if (lanes.length === 0) return new Set();
  const engine = engineOf(store);
  const pending = engine.reads.selectFrom("job").select("lane").where(PENDING).where(engine.among("lane", lanes));
  return new Set((await pending.execute()).map(({ lane }) => lane));
}

/** Waits a few seconds at most for a job to end, so that a small one is done by the time its request is answered. */
export async function awaitJob({ store }: Scope, id: number): Promise<void> {
  const pending = tables(store).selectFrom("job").select("id").where("id", "=", id).where("finished_at", "is", null);
  for (
    let pause = 5, waited = 0;
    waited < 5 * SECOND && (await pending.executeTakeFirst());
    pause = Math.min(2 * pause, 200)
  ) {
    await sleep(pause);
    waited += pause;
  }
}

export type JobError = Omit<Tables["job_error"], "job_id">;

const storable = (text: string, length: number) => shorten(text, length).toWellFormed().replaceAll("\0", "\\0");

export const addJobErrors = (tx: Transaction, job: Job, errors: readonly JobError[]) =>
  insertRows(
    unseal(tx),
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
export const jobErrors = ({ store }: Scope, job: Job, { start, limit }: Page): Promise<JobError[]> =>
  engineOf(store)
    .scans.selectFrom("job_error")
    .select(["position", "line", "text", "reason"])
    .where("job_id", "=", job.id)
    .orderBy("position")
    .limit(limit)
    .offset(start)
    .execute();
