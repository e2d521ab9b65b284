// What the reading of an upload found, gathered file by file.
import type { Cover, Note, Rejection } from "../../formats/reading/report.ts";
import { oneLine } from "../../io/text.ts";
import type { LabelDraft } from "../../values/drafts.ts";
import { quote } from "../../values/text.ts";
import { MAX_LISTED_FILES, MAX_NOTES, MAX_REJECTED } from "./limits.ts";
import type { FileResult } from "./options.ts";
import type { FileSummary, ReadingEvent } from "./reading/messages.ts";

type Opened = Extract<ReadingEvent, { kind: "opened" }>;

/** When the upload has several files, the reason for a rejection starts with the name of its file. */
export const reasonIn = (file: string | undefined, reason: string) => (file ? `In ${file}: ${reason}` : reason);

/** Says why a file gave nothing, as the rest of a sentence that starts with a subject such as "The file". */
function whatIsLacking({ rejected: [first], notes: [note] }: FileSummary, opened?: Opened): string {
  if (opened?.isEmpty) return "is empty.";
  const cause = first ? ` Line ${first.line}, ${quote(first.text)}: ${first.reason}` : note ? ` ${note.text}` : "";
  return `holds no indicator.${cause}`;
}

export class Survey {
  /** The name of the file that is being read. */
  file = "";
  rejectedCount = 0;
  /** Different indicators, if the reading counted them. */
  distinct = 0;
  retractions = 0;
  fileCount = 0;
  failedFileCount = 0;
  /** Of the upload itself, or of the first document in it. */
  cover?: Cover;
  /** Every marking that was met, by name. */
  readonly labels = new Map<string, LabelDraft>();
  readonly leftOut = new Set<string>();
  readonly #rejected: (Rejection & { file?: string })[] = [];
  readonly #notes = new Map<string, Note>();
  readonly #results: FileResult[] = [];
  readonly #formats = new Set<string>();
  #upload?: Opened;
  #opened?: Opened;
  #lacking = "holds no file.";

  addEvent(event: Exclude<ReadingEvent, { kind: "part" }>): void {
    if (event.kind === "begun") {
      [this.file, this.#opened] = [oneLine(event.name, 300), undefined];
    } else if (event.kind === "opened") {
      this.#opened = event;
      this.#upload ??= event;
    } else if (event.kind === "read") {
      this.#addSummary(event.summary);
    } else {
      this.#addResult({ status: event.kind, reason: oneLine(event.reason, 1000) });
    }
  }

  #addSummary(summary: FileSummary) {
    const { indicators, groups, rejectedCount, cover } = summary;
    for (const rejection of summary.rejected) this.reject({ ...rejection, file: this.file });
    this.rejectedCount += rejectedCount - summary.rejected.length;
    this.distinct += summary.distinct;
    this.retractions += summary.retractions ?? 0;
    this.cover ??= cover;
    for (const note of summary.notes) this.note(note);
    for (const label of summary.labels) this.labels.set(label.name, label);
    for (const text of summary.leftOut) this.leftOut.add(text);
    const isImported = indicators + groups > 0 || summary.keepsObjects;
    if (isImported && this.#opened) this.#formats.add(this.#opened.format);
    if (!isImported) this.#lacking = whatIsLacking(summary, this.#opened);
    const reason = isImported ? undefined : `It ${this.#lacking}`;
    this.#addResult({ status: isImported ? "read" : "skipped", reason, indicators, groups, rejectedCount, ...cover });
  }

  /** When the list is full, a file that failed takes the place of one that did not. */
  #addResult(result: Omit<FileResult, "name">) {
    this.fileCount++;
    if (result.status === "failed") this.failedFileCount++;
    if (this.#results.length >= MAX_LISTED_FILES) {
      const spare = result.status === "failed" ? this.#results.findLastIndex(({ status }) => status !== "failed") : -1;
      if (spare < 0) return;
      this.#results.splice(spare, 1);
    }
    this.#results.push({ name: this.file, format: this.#opened?.format, ...result });
  }

  reject(rejection: Rejection & { file?: string }): void {
    this.rejectedCount++;
    if (this.#rejected.length < MAX_REJECTED) this.#rejected.push(rejection);
  }

  note({ text, count, examples }: Note): void {
    const known = this.#notes.get(text) ?? { text, count: 0, examples: [] };
    if (this.#notes.size < MAX_NOTES) this.#notes.set(text, known);
    known.count += count;
    known.examples = [...new Set([...known.examples, ...examples])].slice(0, 5);
  }

  get hasSeveralFiles(): boolean {
    return this.fileCount > 1 || (this.#upload?.isArchive ?? false);
  }

  /** The format of the upload. For an archive whose files all have one format, it is that format. */
  get format(): string | undefined {
    return this.#upload?.isArchive && this.#formats.size === 1 ? [...this.#formats][0] : this.#upload?.format;
  }

  get rejected(): Rejection[] {
    const isNamed = this.hasSeveralFiles;
    return this.#rejected.map(({ file, reason, ...rest }) => ({
      ...rest,
      reason: isNamed ? reasonIn(file, reason) : reason,
    }));
  }

  /** The part of a job's report that the reading decides. */
  get findings() {
    const { format, cover, rejectedCount, fileCount, failedFileCount } = this;
    const files = this.hasSeveralFiles ? { files: this.#results, fileCount, failedFileCount } : {};
    const document = this.#upload?.isDocument ? cover : undefined;
    return {
      format,
      encoding: this.#upload?.encoding,
      document,
      rejectedCount,
      notes: [...this.#notes.values()],
      ...files,
    };
  }

  /** Why the first file that failed did, with its name if there are several. */
  get firstFailure(): string | undefined {
    const failed = this.#results.find(({ status }) => status === "failed");
    return failed && reasonIn(this.hasSeveralFiles ? failed.name : undefined, failed.reason ?? "");
  }

  /** The error message for an upload that gave nothing to import. */
  whyNothing(subject = "The file"): string {
    if (this.fileCount <= 1)
      return (
        this.firstFailure ??
        `${subject} ${this.fileCount > 0 && this.hasSeveralFiles ? "holds no indicator." : this.#lacking}`
      );
    const [{ name, reason = "" }] = this.#results as [FileResult];
    return `None of the ${this.fileCount} files gave an indicator. ${this.firstFailure ?? reasonIn(name, reason)}`;
  }
}
