import type { Directory } from "../../core/access/index.ts";
import {
  type Caller,
  type CallerScope,
  note,
  requireRole,
  type Scope,
  type Tx,
  write,
} from "../../core/access/index.ts";
import {
  createJob,
  findJob,
  type Job,
  jobType,
  queueJob,
  scopeOfJob,
  trackOfSize,
  tryJob,
  writeJobFile,
} from "../../core/jobs/index.ts";
import type { BatchFileLimits, BatchSurvey } from "../../formats/batch/batch-file.ts";
import { HIGHEST_LEVEL } from "../../values/access.ts";
import { invalid, notFound, Refusal } from "../../values/errors.ts";
import type { Leniency } from "../../values/leniency.ts";
import { quote } from "../../values/text.ts";
import type { BatchInput, BatchProgress, BatchSettings } from "./settings.ts";

export const BATCH = jobType<BatchInput, BatchProgress>("batch");
export type BatchJob = Job<BatchInput, BatchProgress>;

export const batchFileLimits = (directory: Directory): BatchFileLimits => ({
  maxInflatedBytes: directory.setting("maxInflatedBatchBytes"),
  maxDepth: directory.setting("maxBodyDepth"),
  maxNodes: directory.setting("maxBodyNodes"),
});

export function requireBatchAllowed(scope: Scope): void {
  requireRole(scope, "editor");
  for (const key of ["batchEnabled", "documentStorageEnabled"] as const) {
    if (scope.directory.setting(key, scope.owner)) continue;
    throw new Refusal("switchedOff", `Batch jobs are off for ${quote(scope.owner.name)}: its setting ${key} is false.`);
  }
}

export interface BatchFile {
  content: Buffer;
  survey: BatchSurvey;
}

/** The file may be compressed, so its size is also estimated from its records. */
const BYTES_PER_RECORD = 100;

async function attachFile(tx: Tx, id: number, input: BatchInput, { content, survey }: BatchFile): Promise<void> {
  const track = trackOfSize(Math.max(content.length, BYTES_PER_RECORD * (survey.group + survey.indicator)));
  if (!(await queueJob(tx, BATCH, id, { ...input, survey }, track)))
    throw invalid(`Batch ${id} has its file already. Create another job.`);
  await writeJobFile(tx, { id }, content);
}

export async function createBatch(
  scope: CallerScope,
  settings: BatchSettings,
  leniency: Leniency,
  file?: BatchFile,
): Promise<BatchJob> {
  requireBatchAllowed(scope);
  const input: BatchInput = { settings, leniency };
  return write(scope, async (tx) => {
    // An owner's batch jobs share a lane, so that they apply in the order in which their files were sent.
    const id = await createJob(tx, BATCH, input, `owner ${tx.owner.id}`);
    if (file) await attachFile(tx, id, input, file);
    note(tx, `batch ${id}`, tx.clearance);
    return findJob(tx, BATCH, id);
  });
}

export async function uploadBatch(
  scope: CallerScope,
  { id, input, account_id }: BatchJob,
  file: BatchFile,
): Promise<BatchJob> {
  // The job writes with its creator's rights, so nobody else may choose what it writes.
  if (account_id !== scope.account.id)
    throw new Refusal("roleTooLow", "Only the user who created a batch job may upload its file.");
  return write(scope, async (tx) => {
    await attachFile(tx, id, input, file);
    note(tx, `batch ${id}`, tx.clearance);
    return findJob(tx, BATCH, id);
  });
}

/**
 * A job's errors quote its records. So only its creator sees it, and users with red clearance who are in the creator's
 * organization or are instance administrators.
 */
function maySeeBatch({ account, clearance, directory }: CallerScope, { account_id }: BatchJob): boolean {
  const creator = directory.accounts.get(account_id ?? 0);
  const isColleague = account.instanceAdmin || creator?.organization.id === account.organization.id;
  return account_id === account.id || (clearance === HIGHEST_LEVEL && isColleague);
}

export async function findBatch(scope: CallerScope, id: number): Promise<BatchJob> {
  const job = await findJob(scope, BATCH, id);
  if (!maySeeBatch(scope, job)) throw notFound(`no ${BATCH.name} with the id ${id} in ${quote(scope.owner.name)}.`);
  return job;
}

/**
 * Finds a job's owner from its id. The owner is named when the job is created, so later calls need not name it again.
 */
export async function scopeOfBatch(caller: Caller, id: number): Promise<CallerScope | undefined> {
  const scope = await scopeOfJob(caller, id);
  const job = scope && (await tryJob(scope, BATCH, id));
  // A hidden job gives no scope, or the refusal that follows would name its owner.
  return job && maySeeBatch(scope, job) ? scope : undefined;
}
