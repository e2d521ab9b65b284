// Keeps the original of an import as a Report. The Report is the import's first record, so it is written and
// undone like any other.
import { itemsWithIds, type Scope } from "../../core/access/index.ts";
import { storeOriginal, tryGroupWithXid } from "../../core/items/index.ts";
import { strictestOf } from "../../formats/reading/marking.ts";
import { oneLine } from "../../io/text.ts";
import { findTlpLabel } from "../../values/access.ts";
import { type GroupDraft, isDraft, type LabelDraft } from "../../values/drafts.ts";
import { groupTypeNamed } from "../../values/types/group-types.ts";
import { type ImportJob, requireMayKeepReport } from "./imports.ts";
import { knowledgeIn } from "./report-links.ts";
import type { Survey } from "./survey.ts";
import type { ReadUpload } from "./upload.ts";

const REPORT = groupTypeNamed("Report");
const xidOf = ({ id }: ImportJob) => `import-report:${id}`;

/** The strictest TLP marking in the upload, and every other label. */
function labelsOf(survey: Survey): LabelDraft[] {
  const labels = [...survey.labels.values()];
  if (survey.failedFileCount > 0) {
    const text = "The kept report is labelled TLP:RED, since it holds files whose marking could not be read.";
    survey.note({ text, count: 1, examples: [] });
    labels.push({ name: "TLP:RED" });
  }
  const marking = strictestOf(labels.filter(({ name }) => findTlpLabel(name)));
  return [...(marking ?? []), ...labels.filter(({ name }) => !findTlpLabel(name))];
}

function reportDraft(job: ImportJob, { survey, source }: ReadUpload): GroupDraft {
  const { fileName, reportName, options } = job.input;
  const { document } = survey.findings;
  const name = oneLine(reportName ?? document?.title ?? options.source ?? fileName ?? `Import ${job.id}`, 500);
  const fields = { fileName: fileName ?? name, fileSize: source.size, status: "Success", publishDate: document?.date };
  return { kind: "group", type: REPORT, xid: xidOf(job), name, fields, labels: labelsOf(survey) };
}

/** The upload with the Report ahead of its entries and its CVEs after them, and each of them linked to it. */
export async function withReport(
  scope: Scope,
  job: ImportJob,
  upload: ReadUpload,
  signal: AbortSignal,
): Promise<ReadUpload> {
  const draft = reportDraft(job, upload);
  for (const { name } of draft.labels ?? []) requireMayKeepReport(scope, name);
  const link = { xid: draft.xid, optional: true };
  const { links, vulnerabilities } = await knowledgeIn(scope, job, upload, draft, signal);
  draft.links = links;
  return {
    ...upload,
    total: upload.total + 1 + vulnerabilities.length,
    async *entries(skipped) {
      if (skipped === 0) yield [{ line: 0, draft }];
      for await (const entries of upload.entries(Math.max(0, skipped - 1))) {
        for (const { draft } of entries) if (isDraft(draft)) draft.links = [...(draft.links ?? []), link];
        yield entries;
      }
      const unwritten = vulnerabilities.slice(Math.max(0, skipped - 1 - upload.total));
      if (unwritten.length > 0) yield unwritten.map((one) => ({ line: 0, draft: { ...one, links: [link] } }));
    },
  };
}

/**
 * Attaches the original file to the Report. This is done last, so that the Report has its labels first. Returns the
 * Report's id, unless the Report is above the sender's clearance.
 */
export async function attachOriginal(
  scope: Scope,
  job: ImportJob,
  { source }: ReadUpload,
): Promise<number | undefined> {
  const report = await tryGroupWithXid(scope, REPORT, xidOf(job));
  if (report) await storeOriginal(scope, report, source.read());
  return report?.id;
}

/** The Report as it is now. An undo deletes it unless a person has worked on it. */
export async function keptReportOf(scope: Scope, job: ImportJob) {
  const id = job.progress?.reportId;
  const [report] = await itemsWithIds(scope, id === undefined ? [] : [id]);
  return { reportId: report?.id, reportOutlivesUndo: report && report.worked_on !== 0 };
}
