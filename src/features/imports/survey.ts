// The first reading of a file. It writes nothing, so a file that turns out broken leaves nothing behind.

import type { Directory } from "../../core/access/index.ts";
import type { JobContext } from "../../core/jobs/index.ts";
import { type OpenedImport, openImport } from "../../formats/readers.ts";
import type { Entry } from "../../formats/reading/findings.ts";
import type { Note, Rejection } from "../../formats/reading/report.ts";
import type { ByteSource } from "../../io/bytes.ts";
import type { Draft } from "../../values/drafts.ts";
import { invalid } from "../../values/errors.ts";
import { quote, shorten } from "../../values/text.ts";
import { SECOND } from "../../values/time.ts";
import { recordProgress } from "./imports.ts";
import { type ImportOptions, type ImportReport, MAX_REJECTED } from "./options.ts";

export function openFile(source: ByteSource, directory: Directory, options: ImportOptions, fileName?: string) {
  const { type, column: columns, format, encoding, dateOrder } = options;
  return openImport(source, {
    types: directory.types,
    maxBytes: directory.setting("maxUploadBytes"),
    maxValueLength: directory.setting("maxValueLength"),
    type: type ? directory.types.named(type) : undefined,
    columns: columns?.length ? columns : undefined,
    fileName,
    format,
    encoding,
    dateOrder,
  });
}

/** Tags, the label and the group add to what the file gives. Scores replace it. */
export function withOptions<D extends Draft>(draft: D, { tag, label, group, rating, confidence }: ImportOptions): D {
  if (group) draft.links = [...(draft.links ?? []), { groupId: group, optional: true }];
  if (tag) draft.tags = [...(draft.tags ?? []), ...tag];
  if (label) draft.labels = [...(draft.labels ?? []), { name: label }];
  if (draft.kind === "indicator" && rating !== undefined) draft.rating = rating;
  if (draft.kind === "indicator" && confidence !== undefined) draft.confidence = confidence;
  return draft;
}

export interface Survey {
  /** Records to write, repeats included. */
  total: number;
  rejected: Rejection[];
  rejectedCount: number;
  notes: Note[];
}

export async function surveyFile(
  { store, job, signal }: JobContext<unknown, ImportReport>,
  file: OpenedImport,
  report: ImportReport,
  visit?: (entries: Entry[], reject: (rejection: Rejection) => void) => Promise<void> | void,
): Promise<Survey> {
  const survey: Survey = { total: 0, rejected: [], rejectedCount: 0, notes: [] };
  const expired: Note = {
    text: "These had expired before the import, so it does not make them active.",
    count: 0,
    examples: [],
  };
  const reject = (rejection: Rejection) => {
    if (survey.rejectedCount++ < MAX_REJECTED) survey.rejected.push(rejection);
  };
  let shownAt = Date.now();
  for await (const { entries, rejected, notes } of file.read()) {
    signal.throwIfAborted();
    survey.total += entries.length;
    survey.notes = notes ?? [];
    for (const rejection of rejected) reject(rejection);
    for (const { draft } of entries) {
      const hasExpired = draft.kind === "indicator" && draft.expiresAt !== undefined && draft.expiresAt <= shownAt;
      if (hasExpired && ++expired.count <= 5) expired.examples.push(shorten(draft.value.summary, 100));
    }
    await visit?.(entries, reject);
    if (Date.now() - shownAt < SECOND) continue;
    shownAt = Date.now();
    await recordProgress(store, job, {
      ...report,
      format: file.format,
      progress: { phase: "reading", done: survey.total },
    });
  }
  if (expired.count > 0) survey.notes.push(expired);
  return survey;
}

/** Why a file gave nothing, as far as its reader knows. */
export function nothingFound(file: OpenedImport, { rejected: [first], notes: [note] }: Survey, subject = "The file") {
  if (file.isEmpty) return invalid(`${subject} is empty.`);
  const cause = first ? ` Line ${first.line}, ${quote(first.text)}: ${first.reason}` : note ? ` ${note.text}` : "";
  return invalid(`${subject} holds no indicator.${cause}`);
}

/** Saves what the survey found, and moves the job on to writing. */
export async function recordSurvey(
  { store, job }: JobContext<unknown, ImportReport>,
  file: OpenedImport,
  report: ImportReport,
  survey: Survey,
  done = 0,
) {
  const { total, rejected, rejectedCount, notes } = survey;
  Object.assign(report, {
    format: file.format,
    encoding: file.encoding,
    rejectedCount,
    notes,
    progress: { phase: "writing", done, total },
  });
  await recordProgress(store, job, report, rejected);
}
