// Reads the upload of a job once, into a spool. No item is written meanwhile, so a broken file leaves nothing behind.
import { type JobContext, jobFile, trackOfSize } from "../../core/jobs/index.ts";
import { blobSource } from "../../core/storage/index.ts";
import type { ByteSource } from "../../io/bytes.ts";
import { SECOND } from "../../values/time.ts";
import { recordProgress } from "./imports.ts";
import type { ImportOptions, ImportReport } from "./options.ts";
import type { ReadingRequest } from "./reading/messages.ts";
import { Spool, type SpooledEntry } from "./reading/spool.ts";
import { limitsOf, readWithinLimits } from "./reading/supervisor.ts";
import { Survey } from "./survey.ts";
import { trackOfUpload } from "./track.ts";

/** A file may give one long text for very many values, so its entries can be far larger than the file itself. */
const SPOOL_BYTES_PER_UPLOAD_BYTE = 16;
const LEAST_SPOOL_BYTES = 256 * 1024 * 1024;

/** About what a plain list of values grows to. The spool shows the true size of a file that was compressed. */
const SPOOL_BYTES_PER_LIST_BYTE = 3;
/** Crashes that are fewer entries apart than this may have the same cause. */
const ENTRIES_PER_PLACE = 5000;

/** Sorting takes a small share of the memory that a reading has to spare. This much holds 300,000 host names. */
const [MOST_SORTED_BYTES, LEAST_READING_BYTES] = [32 * 1024 * 1024, 128 * 1024 * 1024];

type Context = JobContext<unknown, ImportReport>;

export interface ReadUpload {
  source: ByteSource;
  survey: Survey;
  /** The number of entries, repeats included. */
  total: number;
  /** The entries after the first `skipped`, in the order of the upload unless they are to be written. */
  entries(skipped: number): AsyncIterable<SpooledEntry[]>;
}

export interface HowToRead extends Pick<ReadingRequest, "leaveOut" | "countsDistinct" | "findsMarkings"> {
  options: ImportOptions;
  fileName?: string;
  /** Long runs of indicators then come in the order in which they are quickest to store. */
  isForWriting?: boolean;
  viaId?: string;
}

/** Reads the job's file, and lets `use` work with what it held. */
export async function withUpload<T>(
  { store, job, signal, log, moveTo, reached }: Context,
  report: ImportReport,
  { options: { type, column, format, encoding, dateOrder }, fileName, viaId, isForWriting, ...wishes }: HowToRead,
  use: (upload: ReadUpload) => Promise<T>,
): Promise<T> {
  const [blob, directory] = [await jobFile(store, job), await store.directory()];
  if (!blob) throw new Error("The job has no file.");
  const source = blobSource(store, blob);
  const [maxBytes, maxValueLength] = [directory.setting("maxUploadBytes"), directory.setting("maxValueLength")];
  const options = {
    ...{ fileName, format, encoding, dateOrder, maxBytes, maxValueLength, viaId },
    types: directory.types.definitions,
    attributeTypes: directory.attributeTypes.all.filter(({ system }) => !system),
    type: type && directory.types.named(type).name,
    columns: column?.length ? column : undefined,
  };
  const limits = limitsOf(directory, (await trackOfUpload(store, blob, fileName)) === "large");
  // A job that has begun to write keeps its order, whatever the setting or the release is now.
  if (isForWriting && report.progress.phase === "reading")
    report.sortedBytes = Math.max(0, Math.min(MOST_SORTED_BYTES, (limits.memoryBytes - LEAST_READING_BYTES) / 6));
  const request = { options, ...wishes, sortedBytes: report.sortedBytes };
  let survey = new Survey();
  const spool = new Spool(directory.types, Math.max(LEAST_SPOOL_BYTES, SPOOL_BYTES_PER_UPLOAD_BYTE * maxBytes));
  try {
    let [shownAt, countBeforeFile] = [performance.now(), 0];
    for await (const event of readWithinLimits(source, request, limits, signal)) {
      if (event.kind === "restart") {
        survey = new Survey();
        spool.clear();
      } else if (event.kind === "part") await spool.add(survey.file, event.bytes, event.count);
      else survey.addEvent(event);
      if (event.kind === "begun") countBeforeFile = spool.count;
      if (event.kind === "failed") spool.dropAfter(countBeforeFile);
      if (event.kind === "failed" && event.fault) log.error({ fault: event.fault }, "a reader failed");
      const done = spool.count + (event.kind === "part" ? event.waiting : 0);
      await reached(`reading ${Math.floor(done / ENTRIES_PER_PLACE)}`);
      if (report.progress.phase !== "reading" || performance.now() - shownAt < SECOND) continue;
      shownAt = performance.now();
      await recordProgress(store, job, {
        ...report,
        format: survey.format,
        progress: { phase: "reading", done },
      });
    }
    await moveTo(trackOfSize(spool.size / SPOOL_BYTES_PER_LIST_BYTE));
    await reached("writing");
    const entries = (skipped: number) => spool.read(skipped, survey.hasSeveralFiles);
    return await use({ source, survey, total: spool.count, entries });
  } finally {
    await spool.close();
  }
}

/** Saves what the reading found, and moves the job on to writing. A job that is taken up again keeps its place. */
export async function beginWriting({ store, job }: Context, report: ImportReport, { survey, total }: ReadUpload) {
  if (report.progress.phase === "reading") {
    Object.assign(report, survey.findings, { progress: { phase: "writing", done: 0, total } });
    await recordProgress(store, job, report, survey.rejected);
  } else if (report.progress.total !== total) {
    // The upload reads differently now, as it may after an upgrade, so the saved position means nothing. Starting over
    // is safe, since a source that repeats what it said changes nothing.
    const { rejectedCount: _countedBefore, ...findings } = survey.findings;
    Object.assign(report, findings, { progress: { phase: "writing", done: 0, total } });
  }
}
