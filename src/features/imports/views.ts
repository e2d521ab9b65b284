import type { Scope } from "../../core/access/index.ts";
import { shownName } from "../../core/access/index.ts";
import { tryNetwork } from "../../core/traffic/index.ts";
import type { Cover, Rejection } from "../../formats/reading/report.ts";
import { formatDuration, formatSeconds, secondsIfSet } from "../../values/time.ts";
import { DRY_RUN, type ImportJob, type ReadingJob, reportOf } from "./imports.ts";
import type { ImportOptions } from "./options.ts";
import type * as schema from "./schema.ts";

export const optionsView = ({ expires, renamedTags: _, ...options }: ImportOptions) => ({
  ...options,
  expires: expires === undefined ? undefined : formatDuration(expires),
});

/** Only a batch job waits for its file, so these jobs are never seen before they are queued. */
const statusOf = ({ state }: ReadingJob) => (state === "created" ? "queued" : state);

const withDate = <T extends Cover>({ date, ...rest }: T) => ({ ...rest, date: secondsIfSet(date ?? null) });

/** A list of jobs leaves out `rejected` and `files`. */
export function jobView(scope: Scope, job: ReadingJob, rejected?: Rejection[]): schema.IntakeJob {
  const sender = scope.directory.userEver(job.account_id);
  const { format, encoding, progress, counts, created, updated, unchanged, groups, rejectedCount, notes } =
    reportOf(job);
  const { document, files, fileCount, failedFileCount } = reportOf(job);
  return {
    id: job.id,
    status: statusOf(job),
    failure: job.failure ?? undefined,
    ownerName: scope.owner.name,
    userName: sender && shownName(scope, sender.userName),
    dateAdded: formatSeconds(job.created_at),
    dateFinished: secondsIfSet(job.finished_at),
    progress: job.finished_at === null ? progress : undefined,
    ...{
      format,
      encoding,
      counts,
      created,
      updated,
      unchanged,
      groups,
      rejectedCount,
      rejected,
      notes,
      fileCount,
      failedFileCount,
    },
    document: document && withDate(document),
    files: rejected && files?.map(withDate),
  };
}

function importStatus(job: ImportJob): schema.Import["status"] {
  const { isCancelled, undoId } = job.input;
  const isTakenBack = reportOf(job).undo?.isComplete;
  if (isCancelled && (isTakenBack || job.kind === DRY_RUN.name)) return "cancelled";
  return isTakenBack ? "undone" : undoId ? "undoing" : statusOf(job);
}

export function importView(scope: Scope, job: ImportJob, rejected?: Rejection[]): schema.Import {
  const { fileName, options, leaveOut, undoFailure } = job.input;
  const { sample, verdicts, markings, joins, joinCount, reportId, undo, rehearsal } = reportOf(job);
  const { traffic, trafficCount } = (tryNetwork(scope, rehearsal?.networkId) && rehearsal) ?? {};
  return {
    ...jobView(scope, job, rejected),
    status: importStatus(job),
    undoFailure,
    dryRun: job.kind === DRY_RUN.name,
    fileName,
    ...optionsView({ ...options, format: reportOf(job).format, encoding: reportOf(job).encoding ?? options.encoding }),
    ...{ leaveOut, sample, verdicts, markings, joins, joinCount, traffic, trafficCount },
    reportId: undo ? undefined : reportId,
    undo: undo && { deleted: undo.deleted, kept: undo.kept, deletedGroups: undo.deletedGroups },
  };
}
