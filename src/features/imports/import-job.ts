import { creatorScope, type JobContext, jobKind } from "../../core/jobs/index.ts";
import { invalid } from "../../values/errors.ts";
import { IMPORT, type ImportInput, recordProgress, reportOf } from "./imports.ts";
import { attachOriginal, withReport } from "./kept-report.ts";
import type { ImportReport } from "./options.ts";
import { beginWriting, type ReadUpload, withUpload } from "./upload.ts";
import { writeEntries } from "./write-entries.ts";

/** Reads the upload of an import or of its preview, and refuses one that gives nothing. */
export function withImport(
  context: JobContext<ImportInput, ImportReport>,
  report: ImportReport,
  use: (upload: ReadUpload) => Promise<void>,
): Promise<void> {
  const { store, job } = context;
  const { options, fileName, leaveOut, keepsReport } = job.input;
  const how = { options, fileName, leaveOut, findsMarkings: keepsReport, isForWriting: job.kind === IMPORT.name };
  return withUpload(context, report, how, async (upload) => {
    const { survey } = upload;
    // A report that names no indicator is still worth keeping.
    if (upload.total === 0 && !(keepsReport && survey.failedFileCount === 0 && upload.source.size > 0)) {
      if (survey.hasSeveralFiles) await recordProgress(store, job, { ...report, ...survey.findings, rejectedCount: 0 });
      throw invalid(survey.whyNothing());
    }
    for (const text of leaveOut?.filter((asked) => !survey.leftOut.has(asked)) ?? []) {
      survey.note({
        text: "Some of the values that were to be left out are not in the upload.",
        count: 1,
        examples: [text],
      });
    }
    if (!keepsReport) return use(upload);
    await use(await withReport(await creatorScope(context, "Import a file"), job, upload, context.signal));
  });
}

export const importJob = jobKind({
  type: IMPORT,
  run(context) {
    const { store, job } = context;
    const report = reportOf(job);
    const scope = () => creatorScope(context, "Import a file");
    return withImport(context, report, async (upload) => {
      await beginWriting(context, report, upload);
      await writeEntries(context, upload, report, {
        scope,
        source: { id: job.id, kind: "import" },
        options: job.input.options,
      });
      if (!job.input.keepsReport) return;
      await recordProgress(store, job, { ...report, reportId: await attachOriginal(await scope(), job, upload) });
    });
  },
});
