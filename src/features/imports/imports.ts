// An import is a job. Its id is also that of the source of its claims.
import { setTimeout as sleep } from "node:timers/promises";
import { type SqlBool, sql } from "kysely";
import {
  type Caller,
  type CallerScope,
  findItem,
  note,
  requireRole,
  type Scope,
  scanning,
  type Tx,
  visibleItems,
  write,
} from "../../core/access/index.ts";
import { addSource } from "../../core/claims/index.ts";
import {
  addJobErrors,
  createJob,
  type JobRow,
  jobErrors,
  queueJob,
  saveProgress,
  scopeOfJob,
} from "../../core/jobs/index.ts";
import { tryLabel } from "../../core/metadata/index.ts";
import { listRows } from "../../core/query/index.ts";
import type { Store } from "../../core/storage/index.ts";
import { attachBlob, withStagedBlob } from "../../core/storage/index.ts";
import type { Connection } from "../../db/engine.ts";
import { formatNamed } from "../../formats/readers.ts";
import type { Rejection } from "../../formats/reading/report.ts";
import { decoderFor } from "../../io/text.ts";
import { HIGHEST_LEVEL, roleCovers } from "../../values/access.ts";
import type { IndicatorDraft } from "../../values/drafts.ts";
import { invalid, notFound } from "../../values/errors.ts";
import type { Page, Paged } from "../../values/items.ts";
import { quote } from "../../values/text.ts";
import { SECOND } from "../../values/time.ts";
import { emptyReport, type ImportOptions, type ImportReport, MAX_REJECTED } from "./options.ts";

export const [IMPORT, DRY_RUN, UNDO] = ["import", "dry run", "undo"];

export interface ImportInput {
  fileName?: string;
  options: ImportOptions;
  undoId?: number;
}

export const reportOf = (job: Pick<JobRow, "progress">): ImportReport =>
  job.progress ? JSON.parse(job.progress) : emptyReport("reading");

/** Refuses at once what would otherwise refuse every line. */
export async function checkImportOptions(
  scope: Scope,
  { type, label, group, format, encoding }: ImportOptions,
): Promise<void> {
  if (type) scope.directory.types.named(type);
  if (format) formatNamed(format);
  if (encoding) decoderFor(encoding);
  if (group) await findItem(scope, { kind: "group", id: group });
  if (label && !(await tryLabel(scope, label))) {
    throw invalid(
      `${quote(scope.owner.name)} has no security label ${quote(label)}. Use one such as TLP:AMBER, or create it first.`,
    );
  }
}

export async function startImport(
  scope: CallerScope,
  input: ImportInput,
  bytes: AsyncIterable<Buffer>,
  isDryRun: boolean,
) {
  requireRole(scope, "editor");
  await checkImportOptions(scope, input.options);
  const id = await withStagedBlob(scope.engine, bytes, (blob) =>
    write(scope, async (tx) => {
      // A dry run changes nothing, so it need not wait for the owner's other jobs.
      const kind = isDryRun ? { kind: DRY_RUN, lane: `dry run ${blob.id}` } : { kind: IMPORT };
      const id = await createJob(tx, { ...kind, input });
      if (!isDryRun) await addSource(tx, id, "import", input.options.source ?? input.fileName ?? `Import ${id}`);
      await attachBlob(tx, blob, { job_id: id });
      await queueJob(tx, id, input);
      note(tx, `${kind.kind} ${id}`, tx.clearance);
      return id;
    }),
  );
  scope.store.events.emit("job");
  return findImport(scope, id);
}

/** A report quotes its file and counts what it labelled, so others may read it only if they may read anything. */
const seesEveryImport = ({ role, clearance }: Scope) => roleCovers(role, "editor") && clearance === HIGHEST_LEVEL;

function visibleImports(scope: CallerScope) {
  const isOwn = sql<SqlBool>`account_id = ${scope.account.id}`;
  return scope.db
    .selectFrom("job")
    .where("owner_id", "=", scope.owner.id)
    .where("kind", "in", [IMPORT, DRY_RUN])
    .where(seesEveryImport(scope) ? sql<SqlBool>`(kind = ${IMPORT} or ${isOwn})` : isOwn);
}

/** An import's id tells its owner, to those who may see the import. */
export async function scopeOfImport(caller: Caller, id: number): Promise<CallerScope | undefined> {
  const scope = await scopeOfJob(caller, id);
  return scope && (await visibleImports(scope).where("id", "=", id).select("id").executeTakeFirst())
    ? scope
    : undefined;
}

export async function findImport(scope: CallerScope, id: number): Promise<JobRow> {
  const job = await visibleImports(scope).where("id", "=", id).selectAll().executeTakeFirst();
  if (!job)
    throw notFound(`no import with the id ${id}. The command "imports" lists them; a feed's run cannot be undone.`);
  return job;
}

export const pageOfJobs = (jobs: ReturnType<typeof visibleImports>, page: Page): Promise<Paged<JobRow>> =>
  listRows(jobs.selectAll().orderBy("id", "desc"), page);

/** Newest first, without dry runs. */
export const listImports = (scope: CallerScope, page: Page) =>
  pageOfJobs(visibleImports(scope).where("kind", "=", IMPORT), page);

/** What the reader rejected and what the write refused are stored apart, and shown as one list. */
export async function rejectionsOf({ engine }: Scope, job: JobRow): Promise<Rejection[]> {
  if (reportOf(job).rejectedCount === 0) return [];
  const errors = await jobErrors(engine, job, { start: 0, limit: 2 * MAX_REJECTED });
  const rejections = errors.map(({ line, text, reason }) => ({ line: line ?? 0, text, reason }));
  return rejections.sort((one, other) => one.line - other.line).slice(0, MAX_REJECTED);
}

/** For the steps of a job that change no data. */
export const recordProgress = ({ engine }: Store, job: JobRow, report: ImportReport, rejections: Rejection[] = []) =>
  engine.transaction(async (db) => {
    await saveProgress({ engine, db }, job, report);
    await addJobErrors(
      { engine, db },
      job,
      rejections.map((rejection, position) => ({ position, ...rejection })),
    );
  });

/** Which of the indicators are stored already, as far as the caller can see. */
export async function storedAmong(scope: Scope, drafts: IndicatorDraft[]): Promise<(draft: IndicatorDraft) => boolean> {
  const scan = scanning(scope);
  const keys = await scan.db
    .selectFrom("item_key")
    .select(["key", "type", "item_id"])
    .where("owner_id", "=", scope.owner.id)
    .where(
      scope.engine.among(
        "key",
        drafts.flatMap(({ value }) => value.keys),
      ),
    )
    .execute();
  const items = await visibleItems(scan)
    .select("id")
    .where(
      scope.engine.among(
        "item.id",
        keys.map(({ item_id }) => item_id),
      ),
    )
    .execute();
  const visible = new Set(items.map(({ id }) => id));
  const stored = new Set(keys.filter(({ item_id }) => visible.has(item_id)).map(({ type, key }) => `${type} ${key}`));
  return ({ type, value }) => value.keys.some((key) => stored.has(`${type.name} ${key}`));
}

/** Gives a job a few seconds, so that a small one is done by the time its request is answered. */
export async function awaitJob({ engine, store }: Scope, id: number): Promise<void> {
  store.events.emit("job");
  const pending = engine.reads.selectFrom("job").select("id").where("id", "=", id).where("finished_at", "is", null);
  for (
    let pause = 5, waited = 0;
    waited < 5 * SECOND && (await pending.executeTakeFirst());
    pause = Math.min(2 * pause, 200)
  ) {
    await sleep(pause);
    waited += pause;
  }
}

async function setUndoId(db: Connection, importId: number, undoId?: number): Promise<void> {
  const job = await db.selectFrom("job").select("input").where("id", "=", importId).executeTakeFirstOrThrow();
  const input: ImportInput = { ...JSON.parse(job.input), undoId };
  await db
    .updateTable("job")
    .set({ input: JSON.stringify(input) })
    .where("id", "=", importId)
    .execute();
}

/** The undo waits its turn behind the import, and behind anything else that the owner sent before it. */
export async function startUndo(scope: CallerScope, importId: number): Promise<JobRow> {
  const undoId = await write(scope, async (tx) => {
    const job = await findImport(tx, importId);
    if (job.kind === DRY_RUN) throw invalid(`Import ${importId} was a dry run, so there is nothing to undo.`);
    if (reportOf(job).undo?.isComplete) throw invalid(`Import ${importId} has been undone already.`);
    const undoId = await createJob(tx, { kind: UNDO, input: { importId } });
    await queueJob(tx, undoId, { importId });
    await setUndoId(tx.db, importId, undoId);
    note(tx, `import ${importId}`, tx.clearance);
    return undoId;
  });
  await awaitJob(scope, undoId);
  return findImport(scope, importId);
}

/** Adds one chunk of an undo to the import's report. */
export async function recordUndone(tx: Tx, importId: number, step: NonNullable<ImportReport["undo"]>): Promise<void> {
  const report = reportOf(
    await tx.db.selectFrom("job").select("progress").where("id", "=", importId).executeTakeFirstOrThrow(),
  );
  for (const count of ["deleted", "kept", "deletedGroups"] as const) step[count] += report.undo?.[count] ?? 0;
  await tx.db
    .updateTable("job")
    .set({ progress: JSON.stringify({ ...report, undo: step }) })
    .where("id", "=", importId)
    .execute();
  if (step.isComplete) await tx.db.deleteFrom("source").where("id", "=", importId).execute();
}

/** For an undo that was refused midway. Another can go on from there. */
export const abandonUndo = ({ engine }: Store, importId: number) => engine.transaction((db) => setUndoId(db, importId));
