// An import is a job. Its id is also that of the source of its claims.

import {
  type Caller,
  type CallerScope,
  findItem,
  note,
  requireRole,
  type Scope,
  write,
} from "../../core/access/index.ts";
import { addSource, seriesNamed } from "../../core/claims/index.ts";
import { requireDocumentStorage } from "../../core/items/index.ts";
import {
  addJobErrors,
  attachJobFile,
  enqueue,
  type Job,
  jobErrors,
  jobType,
  listJobs,
  ownersJobs,
  scopeOfJob,
  showProgress,
} from "../../core/jobs/index.ts";
import { tryLabel } from "../../core/metadata/index.ts";
import { itemsWithKeys } from "../../core/query/index.ts";
import type { Store } from "../../core/storage/index.ts";
import { bookkeep, withStagedBlob } from "../../core/storage/index.ts";
import { formatNamed } from "../../formats/readers.ts";
import type { Rejection } from "../../formats/reading/report.ts";
import { decoderFor } from "../../io/text.ts";
import { findTlpLabel, HIGHEST_LEVEL, roleCovers } from "../../values/access.ts";
import type { IndicatorDraft } from "../../values/drafts.ts";
import { invalid, notFound, Refusal } from "../../values/errors.ts";
import type { Page } from "../../values/items.ts";
import { quote } from "../../values/text.ts";
import { MAX_REJECTED } from "./limits.ts";
import { emptyReport, type ImportOptions, type ImportReport } from "./options.ts";
import { trackOfUpload } from "./track.ts";

export const IMPORT = jobType<ImportInput, ImportReport>("import");
export const DRY_RUN = jobType<ImportInput, ImportReport>("dry run");
export const UNDO = jobType<{ importId: number }, { chunks: number }>("undo");

export type ImportJob = Job<ImportInput, ImportReport>;
/** An import or a feed's run. */
export type ReadingJob = Job<unknown, ImportReport>;

export interface ImportInput {
  fileName?: string;
  options: ImportOptions;
  /** Values of the upload that are not to be imported. */
  leaveOut?: string[];
  /** Keeps the original as a Report, under `reportName` or else under its own title. */
  keepsReport?: boolean;
  reportName?: string;
  undoId?: number;
  /** Why the last undo stopped before its end. */
  undoFailure?: string;
  isCancelled?: boolean;
}

export const reportOf = (job: ReadingJob): ImportReport => job.progress ?? emptyReport("reading");

/** Checks the options before the file is read, so that a wrong one gives one error and not an error for every line. */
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

/** A report above its sender's clearance could not be given its file, and they would never see it. */
export function requireMayKeepReport({ clearance }: Scope, label = ""): void {
  const tlp = findTlpLabel(label);
  if (!tlp || tlp.level <= clearance) return;
  throw new Refusal(
    "roleTooLow",
    `The report would be labelled ${quote(tlp.name)}, which is above your clearance. Import without keeping a report, or ask a colleague who is cleared for it.`,
  );
}

export async function startImport(
  scope: CallerScope,
  input: ImportInput,
  bytes: AsyncIterable<Buffer>,
  isDryRun: boolean,
) {
  requireRole(scope, "editor");
  await checkImportOptions(scope, input.options);
  if (input.keepsReport) {
    requireDocumentStorage(scope);
    requireMayKeepReport(scope, input.options.label);
  }
  // Sources give the same items in any order. But a person's latest word counts, so imports that overrule keep theirs.
  const lane = input.options.overrule && !isDryRun ? `overruling ${scope.owner.id}` : undefined;
  const id = await withStagedBlob(scope.store, bytes, async (blob) => {
    const track = await trackOfUpload(scope.store, blob, input.fileName);
    return write(scope, async (tx) => {
      const id = await enqueue(tx, isDryRun ? DRY_RUN : IMPORT, input, { lane, track });
      if (!isDryRun)
        await addSource(
          tx,
          id,
          "import",
          input.options.source ?? input.fileName ?? `Import ${id}`,
          seriesNamed(input.options.source),
        );
      await attachJobFile(tx, { id }, blob);

      note(tx, `${(isDryRun ? DRY_RUN : IMPORT).name} ${id}`, tx.clearance);
      return id;
    });
  });
  return findImport(scope, id);
}

/**
 * An import's report quotes its file and counts labelled values. So only an editor with red clearance may read the
 * reports of other users' imports.
 */
const seesEveryImport = ({ role, clearance }: Scope) => roleCovers(role, "editor") && clearance === HIGHEST_LEVEL;

function visibleImports(scope: CallerScope) {
  return ownersJobs(scope, IMPORT, DRY_RUN).where((eb) => {
    const isOwn = eb("account_id", "=", scope.account.id);
    return seesEveryImport(scope) ? eb.or([eb("kind", "=", IMPORT.name), isOwn]) : isOwn;
  });
}

/** Finds an import's owner from its id, if the caller may see the import. */
export async function scopeOfImport(caller: Caller, id: number): Promise<CallerScope | undefined> {
  const scope = await scopeOfJob(caller, id);
  return scope && (await visibleImports(scope).where("id", "=", id).select("id").executeTakeFirst())
    ? scope
    : undefined;
}

export async function findImport(scope: CallerScope, id: number): Promise<ImportJob> {
  const job = await visibleImports(scope).where("id", "=", id).selectAll().executeTakeFirst();
  if (!job)
    throw notFound(
      `no import with the id ${id}. /v2/imports lists them. A feed's run is not an import, and cannot be undone.`,
    );
  return IMPORT.read(job);
}

/** Newest first, without dry runs. */
export const listImports = (scope: CallerScope, page: Page) =>
  listJobs(IMPORT, visibleImports(scope).where("kind", "=", IMPORT.name), page);

/** The lines that the reader rejected and those that the write refused, as one list. They are stored separately. */
export async function rejectionsOf(scope: Scope, job: ReadingJob): Promise<Rejection[]> {
  if (reportOf(job).rejectedCount === 0) return [];
  const errors = await jobErrors(scope, job, { start: 0, limit: 2 * MAX_REJECTED });
  const rejections = errors.map(({ line, text, reason }) => ({ line: line ?? 0, text, reason }));
  // The lines of several files are already in the order of their files.
  if (!reportOf(job).files) rejections.sort((one, other) => one.line - other.line);
  return rejections.slice(0, MAX_REJECTED);
}

/** Saves a job's report, in a step that changes no items. */
export const recordProgress = (store: Store, job: ReadingJob, report: ImportReport, rejections: Rejection[] = []) =>
  bookkeep(store, async (tx) => {
    await showProgress(tx, job, report);
    await addJobErrors(
      tx,
      job,
      rejections.map((rejection, position) => ({ position, ...rejection })),
    );
  });

/** Which of the indicators are stored already, as far as the caller can see. */
export async function storedAmong(scope: Scope, drafts: IndicatorDraft[]): Promise<(draft: IndicatorDraft) => boolean> {
  const items = await itemsWithKeys(
    scope,
    drafts.flatMap(({ value }) => value.keys),
  );
  const stored = new Set(items.map(({ type, key }) => `${type} ${key}`));
  return ({ type, value }) => value.keys.some((key) => stored.has(`${type.name} ${key}`));
}
