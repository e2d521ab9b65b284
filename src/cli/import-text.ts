// An import and its preview, as the command line shows them.
import type { Import } from "../client/intake.ts";
import { counted, formatCount } from "../values/text.ts";
import { countsText, remarksOf } from "./intake.ts";
import { printable, table } from "./output.ts";
import { rehearsalText } from "./traffic/rehearsal.ts";

/** A preview with up to this many values shows them all. A longer one shows a few of each type. */
const [ALL_SAMPLES_SHOWN, SAMPLES_SHOWN] = [100, 5];
const FILES_SHOWN = 50;

const listed = (counts: Record<string, number> = {}) =>
  Object.entries(counts)
    .map(([name, count]) => `${formatCount(count)} ${printable(name)}`)
    .join(", ");

function summaryOf(job: Import): string {
  const { dryRun, created, updated, groups, document, encoding, fileCount, reportId } = job;
  const from = fileCount === undefined ? "" : ` from ${counted(fileCount, "file")}`;
  const owner = printable(job.ownerName);
  const cover = [document?.title && `"${printable(document.title)}"`, document?.date?.slice(0, 10), document?.label];
  return [
    `Read ${countsText(job)}${groups > 0 ? ` and ${formatCount(groups)} group${groups > 1 ? "s" : ""}` : ""}${from} as ${job.format}.`,
    dryRun
      ? `Dry run: it would create ${formatCount(created)} and update ${formatCount(updated)} in ${owner}. Nothing was written.`
      : `Created ${formatCount(created)} and updated ${formatCount(updated)} in ${owner}.`,
    encoding && `The text was read in the encoding ${printable(encoding)}.`,
    cover.some(Boolean) && `Document: ${cover.filter(Boolean).join(", ")}.`,
    listed(job.verdicts) && `Verdicts: ${listed(job.verdicts)}.`,
    dryRun && `Markings: ${listed(job.markings) || "none"}.`,
    reportId && `The original is kept as Report ${reportId}.`,
  ]
    .filter(Boolean)
    .join("\n");
}

function filesOf({ files, fileCount = 0, failedFileCount = 0 }: Import): string {
  if (!files?.length) return "";
  // In a long list, the files that failed must not be the ones that are cut off.
  const ordered = files.toSorted((one, other) => Number(other.status === "failed") - Number(one.status === "failed"));
  const shown = files.length > FILES_SHOWN ? ordered.slice(0, FILES_SHOWN) : files;
  const rows = table(shown, {
    file: ({ name }) => name,
    status: ({ status }) => status,
    format: ({ format }) => format,
    values: ({ indicators }) => indicators,
    rejected: ({ rejectedCount }) => rejectedCount,
    remark: ({ reason, title }) => reason ?? title,
  });
  return [
    failedFileCount > 0 && `${formatCount(failedFileCount)} of the ${formatCount(fileCount)} files could not be read.`,
    rows,
    fileCount > shown.length &&
      `These are ${shown.length} of the ${formatCount(fileCount)} files. With --json, up to 2,000 are listed.`,
  ]
    .filter(Boolean)
    .join("\n");
}

function samplesOf({ sample = [], files }: Import): string {
  if (sample.length === 0) return "";
  const isFirstFew = ({ type }: { type: string }, index: number) =>
    sample.slice(0, index).filter((other) => other.type === type).length < SAMPLES_SHOWN;
  const rows = table(sample.length > ALL_SAMPLES_SHOWN ? sample.filter(isFirstFew) : sample, {
    line: ({ file, line }) => (files ? `${file}:${line}` : line),
    type: ({ type }) => type,
    value: ({ summary }) => summary,
    verdict: ({ verdict }) => verdict,
    marking: ({ labels }) => labels,
    confidence: ({ confidence }) => confidence,
    tags: ({ tags }) => tags,
  });
  return `${rows}\nTo import without a value, add --leave-out VALUE.`;
}

function joinsOf({ joins = [], joinCount = 0 }: Import): string {
  if (joinCount === 0) return "";
  const lines = joins.map(({ stored }) => `  ${stored.join("  +  ")}`);
  const rest = joinCount > joins.length ? [`  and ${formatCount(joinCount - joins.length)} more`] : [];
  return ["It would join these stored Files, since it gives their hashes as one file's:", ...lines, ...rest].join("\n");
}

export function undoText({ undo, reportId }: Import): string {
  const { deleted = 0, kept = 0, deletedGroups = 0 } = undo ?? {};
  const groups = deletedGroups > 0 ? ` Groups deleted: ${formatCount(deletedGroups)}.` : "";
  const report = reportId ? ` Its report, the group ${reportId}, stays, since somebody has worked on it.` : "";
  return `Indicators deleted: ${formatCount(deleted)}. Kept, since others claim them or have worked on them: ${formatCount(kept)}.${groups}${report}`;
}

export function importText(job: Import): string {
  const { id, dryRun, failure, undo } = job;
  const next = undo ? `It was undone: ${undoText(job)}` : dryRun ? "" : `To take it back: threatkeep undo ${id}`;
  return [
    job.format && summaryOf(job),
    failure && (job.status === "failed" ? `It failed: ${printable(failure)}` : printable(failure)),
    job.undoFailure && `Its undo stopped: ${printable(job.undoFailure)}`,
    ...[filesOf(job), samplesOf(job), joinsOf(job), rehearsalText(job), ...remarksOf(job), next],
  ]
    .filter(Boolean)
    .join("\n\n");
}
