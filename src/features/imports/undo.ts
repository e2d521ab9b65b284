// Taking an import back, after it has ended or while it runs.
import { type CallerScope, note, type Tx, write } from "../../core/access/index.ts";
import { removeSource } from "../../core/claims/index.ts";
import { awaitJob, enqueue, reviseJob, stopJob } from "../../core/jobs/index.ts";
import { bookkeep, type Store, type Transaction } from "../../core/storage/index.ts";
import { invalid } from "../../values/errors.ts";
import { DRY_RUN, findImport, IMPORT, type ImportInput, type ImportJob, reportOf, UNDO } from "./imports.ts";
import type { ImportReport } from "./options.ts";

const reviseInput = (tx: Transaction, importId: number, changes: Partial<ImportInput>) =>
  reviseJob(tx, IMPORT, importId, ({ input }) => ({ input: { ...input, ...changes } }));

/** Gives the id of the undo that is under way, which may have been queued before. */
async function queueUndo(tx: Tx, { id: importId, input }: ImportJob): Promise<number> {
  const undoId = input.undoId ?? (await enqueue(tx, UNDO, { importId }));
  await reviseInput(tx, importId, { undoId, undoFailure: undefined });
  return undoId;
}

/** Runs `begin` on the import, and waits a moment for the undo that it queued. */
async function takeBack(
  scope: CallerScope,
  importId: number,
  begin: (tx: Tx, job: ImportJob) => Promise<number | undefined>,
): Promise<ImportJob> {
  const undoId = await write(scope, async (tx) => {
    const job = await findImport(tx, importId);
    note(tx, `${job.kind} ${importId}`, tx.clearance);
    return begin(tx, job);
  });
  if (undoId) await awaitJob(scope, undoId);
  return findImport(scope, importId);
}

/** An import that has not ended is stopped first, since what it would still write would only be taken back. */
export const startUndo = (scope: CallerScope, importId: number) =>
  takeBack(scope, importId, async (tx, job) => {
    if (job.kind === DRY_RUN.name) throw invalid(`Import ${importId} was a dry run, so there is nothing to undo.`);
    if (reportOf(job).undo?.isComplete) throw invalid(`Import ${importId} has been undone already.`);
    await stopJob(tx, importId, "The import was undone before it had finished.");
    return queueUndo(tx, job);
  });

/** Cancelling again changes nothing, so a caller who lost the answer can ask once more. */
export const cancelImport = (scope: CallerScope, importId: number) =>
  takeBack(scope, importId, async (tx, job) => {
    const isDryRun = job.kind === DRY_RUN.name;
    const wasStopped = await stopJob(tx, importId, `The ${job.kind} was cancelled.`);
    if (!wasStopped && !job.input.isCancelled) {
      const advice = isDryRun || job.input.undoId ? "" : " To take back what it wrote, undo it.";
      throw invalid(`Import ${importId} has ended already, so it cannot be cancelled.${advice}`);
    }
    await reviseInput(tx, importId, { isCancelled: true });
    return isDryRun ? undefined : queueUndo(tx, job);
  });

/** Adds one chunk of an undo to the import's report. */
export async function recordUndone(tx: Tx, importId: number, step: NonNullable<ImportReport["undo"]>): Promise<void> {
  await reviseJob(tx, IMPORT, importId, (job) => {
    const report = reportOf(job);
    for (const count of ["deleted", "kept", "deletedGroups"] as const) step[count] += report.undo?.[count] ?? 0;
    return { progress: { ...report, undo: step } };
  });
  if (step.isComplete) await removeSource(tx, importId);
}

/** Forgets an undo that failed midway, so that a new one can go on from where it stopped. */
export const abandonUndo = (store: Store, importId: number, undoFailure: string) =>
  bookkeep(store, (tx) => reviseInput(tx, importId, { undoId: undefined, undoFailure }));
