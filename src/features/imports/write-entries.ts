// The second reading of a file, which writes it on the same path as a batch. Each chunk commits with
// the job's progress, so a job that is cut off goes on where it was.

import type { Scope } from "../../core/access/index.ts";
import { note, write } from "../../core/access/index.ts";
import {
  applyDrafts,
  CHUNK_SIZE,
  type ClaimSource,
  defaultWriteOptions,
  type Outcome,
} from "../../core/claims/index.ts";
import { addJobErrors, type JobContext, type JobError, readAhead, saveProgress } from "../../core/jobs/index.ts";
import { refreshStatistics } from "../../core/storage/index.ts";
import type { OpenedImport } from "../../formats/readers.ts";
import type { Entry } from "../../formats/reading/findings.ts";
import type { Draft, Retraction } from "../../values/drafts.ts";
import { Refusal } from "../../values/errors.ts";
import { type ImportOptions, type ImportReport, MAX_REJECTED } from "./options.ts";
import { withOptions } from "./survey.ts";

/** Rich records make shorter chunks. */
const CHUNK_WEIGHT = 2_000_000;

/** Roughly in characters. */
function weightOf(draft: Draft | Retraction): number {
  if (draft.kind === "retraction") return draft.origin.id.length;
  const { description = "", source = "", tags = [], links = [], attributes = [] } = draft;
  const own = draft.kind === "group" ? JSON.stringify(draft.fields) : draft.value.summary;
  const inAttributes = attributes.reduce((sum, { value }) => sum + value.length, 0);
  return own.length + description.length + source.length + 50 * (tags.length + links.length) + inAttributes;
}

async function* chunksOf(file: OpenedImport, skipped: number, signal: AbortSignal): AsyncGenerator<Entry[]> {
  let [chunk, weight, seen]: [Entry[], number, number] = [[], 0, 0];
  for await (const { entries } of file.read()) {
    signal.throwIfAborted();
    for (const entry of entries) {
      if (++seen <= skipped) continue;
      weight += weightOf(entry.draft);
      if (chunk.push(entry) < CHUNK_SIZE && weight < CHUNK_WEIGHT) continue;
      yield chunk;
      [chunk, weight] = [[], 0];
    }
  }
  if (chunk.length > 0) yield chunk;
}

/** Counts one record in the report, and gives its error if that is among those that are kept. */
function tally(report: Tallied, { line, draft }: Entry, outcome?: Outcome): JobError | undefined {
  if (draft.kind === "retraction") return undefined;
  if (outcome instanceof Refusal) {
    report.rejectedCount++;
    report.refused = (report.refused ?? 0) + 1;
    const text = draft.kind === "group" ? draft.name : draft.value.summary;
    // The positions before these are for the lines that the reader rejected.
    return report.refused > MAX_REJECTED
      ? undefined
      : { position: MAX_REJECTED + report.refused, line, text, reason: outcome.message };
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

interface Tallied extends ImportReport {
  /** How many of the rejected lines the write refused. */
  refused?: number;
}

export interface Destination {
  /** Asked for each chunk, since rights may change. */
  scope(): Promise<Scope>;
  source: Pick<ClaimSource, "id" | "kind">;
  options: ImportOptions;
}

export async function writeEntries(
  { store, job, signal }: JobContext<unknown, ImportReport>,
  file: OpenedImport,
  report: Tallied,
  { scope, source, options }: Destination,
) {
  for await (const chunk of readAhead(chunksOf(file, report.progress.done, signal))) {
    signal.throwIfAborted();
    const drafts = chunk.map(({ draft }) => (draft.kind === "retraction" ? draft : withOptions(draft, options)));
    await write(await scope(), async (tx) => {
      const expiresAt = options.expires === undefined ? undefined : tx.now + options.expires;
      const outcomes = await applyDrafts(tx, drafts, {
        ...defaultWriteOptions,
        source: { ...source, runId: job.id, expiresAt },
      });
      await addJobErrors(
        tx,
        job,
        chunk.flatMap((entry, index) => tally(report, entry, outcomes[index]) ?? []),
      );
      report.progress.done += chunk.length;
      await saveProgress(tx, job, report);
      note(tx, `${job.kind} ${job.id}`);
    });
    if (chunk.length === CHUNK_SIZE) await refreshStatistics(store);
  }
}
