// Writes the entries of an upload on the same path as a batch. Each chunk commits with
// the job's progress, so a job that is cut off goes on where it was.

import type { Scope } from "../../core/access/index.ts";
import { note } from "../../core/access/index.ts";
import {
  applyDrafts,
  CHUNK_SIZE,
  type ClaimSource,
  defaultWriteOptions,
  type Outcome,
  seriesNamed,
} from "../../core/claims/index.ts";
import { recogniseOwnGroups } from "../../core/exporting/index.ts";
import { addJobErrors, type JobContext, type JobError, saveProgress, writeChunks } from "../../core/jobs/index.ts";
import { withRenamedTags, withTags } from "../../formats/misp/records.ts";
import { type Draft, type FileRecord, isDraft } from "../../values/drafts.ts";
import { Refusal } from "../../values/errors.ts";
import { fold } from "../../values/text.ts";
import { MAX_REJECTED } from "./limits.ts";
import type { ImportOptions, ImportReport } from "./options.ts";
import type { SpooledEntry } from "./reading/spool.ts";
import { reasonIn } from "./survey.ts";
import type { ReadUpload } from "./upload.ts";

const presentName = (key: string, renames: [string, string][]) => renames.find(([old]) => old === key)?.[1];

/**
 * Applies the import's options to a draft. Tags, the label and the group add to what the file gives, and scores replace
 * it.
 */
export function withOptions<D extends Draft>(
  draft: D,
  { tag, label, group, rating, confidence, verdict, renamedTags }: ImportOptions,
): D {
  if (group) draft.links = [...(draft.links ?? []), { groupId: group, optional: true }];
  if (renamedTags && draft.tags) draft.tags = draft.tags.map((name) => presentName(fold(name), renamedTags) ?? name);
  if (tag) draft.tags = [...(draft.tags ?? []), ...tag];
  if (label) draft.labels = [...(draft.labels ?? []), { name: label }];
  if (draft.kind === "indicator" && rating !== undefined) draft.rating = rating;
  if (draft.kind === "indicator" && confidence !== undefined) draft.confidence = confidence;
  // The verdict `malicious` is not applied, since an option must not block what the file itself says not to block.
  if (draft.kind === "indicator" && verdict && verdict !== "malicious") draft.verdict = verdict;
  return draft;
}

function withLabel(record: Exclude<FileRecord, Draft>, { label, tag, renamedTags }: ImportOptions): FileRecord {
  if (record.kind === "retraction") return record;
  if (renamedTags && record.kind === "misp")
    record.json = withRenamedTags(record.json, (name) => presentName(fold(name), renamedTags) ?? name);
  if (tag && record.kind === "misp" && record.part === "event") record.json = withTags(record.json, tag);
  return label ? { ...record, labels: [...(record.labels ?? []), { name: label }] } : record;
}

/** A chunk also ends at this weight, so that large records make shorter chunks. */
const CHUNK_WEIGHT = 2_000_000;

/** Roughly the size of the draft, in characters. */
function weightOf(draft: FileRecord): number {
  if (draft.kind === "retraction") return draft.origin.id.length;
  if (draft.kind === "original") return draft.json.length;
  if (draft.kind === "misp") return draft.json.length + (draft.data?.length ?? 0);
  const { description = "", source = "", tags = [], links = [], attributes = [] } = draft;
  const own = draft.kind === "group" ? JSON.stringify(draft.fields) : draft.value.summary;
  const inAttributes = attributes.reduce((sum, { value }) => sum + value.length, 0);
  return own.length + description.length + source.length + 50 * (tags.length + links.length) + inAttributes;
}

async function* chunksOf(parts: AsyncIterable<SpooledEntry[]>): AsyncGenerator<SpooledEntry[]> {
  let [chunk, weight]: [SpooledEntry[], number] = [[], 0];
  for await (const entries of parts) {
    for (const entry of entries) {
      weight += weightOf(entry.draft);
      if (chunk.push(entry) < CHUNK_SIZE && weight < CHUNK_WEIGHT) continue;
      yield chunk;
      [chunk, weight] = [[], 0];
    }
  }
  if (chunk.length > 0) yield chunk;
}

/**
 * Counts one record in the report. If the record was refused, it returns the error, up to the limit on listed errors.
 */
function tally(report: ImportReport, { line, file, draft }: SpooledEntry, outcome?: Outcome): JobError | undefined {
  if (!isDraft(draft)) return undefined;
  if (outcome instanceof Refusal) {
    report.rejectedCount++;
    report.refused = (report.refused ?? 0) + 1;
    const text = draft.kind === "group" ? draft.name : draft.value.summary;
    // The positions before these are for the lines that the reader rejected.
    return report.refused > MAX_REJECTED
      ? undefined
      : { position: MAX_REJECTED + report.refused, line, text, reason: reasonIn(file, outcome.message) };
  }
  if (!outcome?.firstInRun) return undefined;
  if (draft.kind === "group") {
    report.groups++;
  } else {
    report.counts[draft.type.name] = (report.counts[draft.type.name] ?? 0) + 1;
    report[outcome.created ? "created" : outcome.changed ? "updated" : "unchanged"]++;
  }
  return undefined;
}

export interface Destination {
  /** Asked for each chunk, since rights may change. */
  scope(): Promise<Scope>;
  source: Pick<ClaimSource, "id" | "kind">;
  options: ImportOptions;
}

export async function writeEntries(
  context: JobContext<unknown, ImportReport>,
  upload: ReadUpload,
  report: ImportReport,
  { scope, source, options }: Destination,
) {
  const { job } = context;
  await writeChunks(context, chunksOf(upload.entries(report.progress.done)), {
    scope,
    async apply(tx, chunk) {
      const drafts = chunk.map(({ draft }) =>
        isDraft(draft) ? withOptions(draft, options) : withLabel(draft, options),
      );
      const expiresAt = options.expires === undefined ? undefined : tx.now + options.expires;
      await recogniseOwnGroups(tx, drafts);
      const outcomes = await applyDrafts(tx, drafts, {
        ...defaultWriteOptions,
        source: {
          ...source,
          series: source.kind === "import" ? seriesNamed(options.source) : undefined,
          runId: job.id,
          expiresAt,
          reliability: options.reliability,
          overrules: options.overrule,
        },
      });
      await addJobErrors(
        tx,
        job,
        chunk.flatMap((entry, index) => tally(report, entry, outcomes[index]) ?? []),
      );
      report.progress.done += chunk.length;
    },
    async save(tx) {
      await saveProgress(tx, job, report);
      note(tx, `${job.kind} ${job.id}`);
    },
  });
}
