// Goes through the files of an upload: the upload itself, the files of an archive, the attachments of a mail.
// A file that cannot be read is reported, and the next one is read.
import { bufferSource, collect, type NamedFile, overLimit } from "../io/bytes.ts";
import { isZip, MAX_ARCHIVE_FILES, magicOf, tooManyFiles } from "../io/unpack.ts";
import { messageOf, Refusal } from "../values/errors.ts";
import { whySkipped } from "./bystanders.ts";
import { type OpenedImport, openImport } from "./readers.ts";
import type { Batch } from "./reading/findings.ts";
import type { ReadOptions } from "./reading/format.ts";
import type { Cover } from "./reading/report.ts";

/** Where a file is in the upload: its number in each archive on the way to it. The upload itself is at []. */
export type Place = number[];

export type FileEvent =
  | { kind: "begun"; place: Place; name: string }
  | { kind: "opened"; file: OpenedImport }
  | { kind: "batch"; batch: Batch }
  | { kind: "read" }
  | { kind: "skipped"; reason: string }
  /** `fault` is the stack of an error that no reader foresaw. */
  | { kind: "failed"; reason: string; fault?: string };

const MAX_DEPTH = 4;
/** A reader goes over its file several times, so a file up to this size is unpacked once, into memory. */
const HELD_BYTES = 16 * 1024 * 1024;
/** A zip is read from its end, so one inside another archive has to be held. */
const HELD_ZIP_BYTES = 64 * 1024 * 1024;

async function held({ source }: NamedFile) {
  const mustHold = source.size <= HELD_BYTES || isZip(await magicOf(source));
  if (mustHold && source.size > HELD_ZIP_BYTES) throw overLimit("The inner archive", HELD_ZIP_BYTES);
  return mustHold ? bufferSource(await collect(source.read())) : source;
}

/** What a mail says of itself holds for its attachments too. */
function inherit({ entries }: Batch, { label, date }: Cover) {
  for (const { draft } of entries) {
    if (draft.kind === "retraction") continue;
    if (label && !draft.labels?.some(({ name }) => name === label))
      draft.labels = [...(draft.labels ?? []), { name: label }];
    if (date !== undefined && draft.kind === "indicator") draft.lastSeen ??= Math.max(date, draft.firstSeen ?? 0);
  }
}

const failureOf = (error: unknown): FileEvent =>
  error instanceof Refusal
    ? { kind: "failed", reason: error.message }
    : { kind: "failed", reason: `The file could not be read: ${messageOf(error)}.`, fault: (error as Error)?.stack };

/** Fails the whole upload, and not just the file that it was met in. */
class UploadRefusal extends Refusal {}

class Walk {
  #files = 0;
  #bytes = 0;

  constructor(private readonly after?: Place) {}

  /** Whether a place lies on the way to `after`, or is that place. */
  #leadsToResume(place: Place): boolean {
    return this.after !== undefined && place.every((index, depth) => index === this.after?.[depth]);
  }

  #count({ size, files }: OpenedImport, { maxBytes }: ReadOptions) {
    if (!files) this.#bytes += size;
    if (this.#bytes > maxBytes)
      throw new UploadRefusal("tooLarge", overLimit("The unpacked archive", maxBytes).message);
  }

  async *visit(file: NamedFile, place: Place, options: ReadOptions, covers: Cover[]): AsyncGenerator<FileEvent> {
    const isDone = this.#leadsToResume(place);
    if (isDone && place.length === this.after?.length) return;
    if (this.#files++ > MAX_ARCHIVE_FILES) throw new UploadRefusal("tooLarge", tooManyFiles().message);
    const begun: FileEvent = { kind: "begun", place, name: file.name };
    if (!isDone) yield begun;
    let isArchive = false;
    try {
      const source = place.length > 0 ? await held(file) : file.source;
      const reason = place.length > 0 ? await whySkipped({ ...file, source }) : undefined;
      if (reason) return yield { kind: "skipped", reason };
      if (place.length > MAX_DEPTH)
        throw new Refusal("tooLarge", `It is inside more than the limit of ${MAX_DEPTH} archives.`);
      const isReadme = place.length > 0 && /(^|\/)read_?me[^/]*$/i.test(file.name);
      const fileName = place.length > 0 ? file.name.split("/").at(-1) : options.fileName;
      const opened = await openImport(source, { ...options, fileName, onlyDefanged: isReadme });
      this.#count(opened, options);
      if (!isDone) yield { kind: "opened", file: opened };
      if (opened.files) {
        isArchive = true;
        return yield* this.#visitAll(opened.files(), place.length > 0 ? `${file.name}/` : "", place, options, covers);
      }
      let last: Batch | undefined;
      for await (const batch of opened.read()) {
        for (const cover of covers) inherit(batch, cover);
        if (!isDone) yield { kind: "batch", batch };
        last = batch;
      }
      if (!isDone) yield { kind: "read" };
      const inner = { ...options, format: undefined };
      yield* this.#visitAll(last?.attachments ?? [], `${file.name}/`, place, inner, [...covers, last?.cover ?? {}]);
    } catch (error) {
      // An upload that breaks off midway is imported whole or not at all.
      if (error instanceof UploadRefusal || (isArchive && place.length === 0)) throw error;
      if (isArchive || isDone) yield begun;
      yield failureOf(error);
    }
  }

  async *#visitAll(
    files: AsyncIterable<NamedFile> | NamedFile[],
    folder: string,
    place: Place,
    options: ReadOptions,
    covers: Cover[],
  ): AsyncGenerator<FileEvent> {
    const first = this.#leadsToResume(place) ? (this.after?.[place.length] ?? 0) : 0;
    let index = 0;
    for await (const { name, source } of files) {
      if (index >= first) yield* this.visit({ name: folder + name, source }, [...place, index], options, covers);
      index++;
    }
  }
}

/** With `after`, it takes up an earlier walk that ended at that file, and goes on with the next. */
export const readFiles = (upload: NamedFile, options: ReadOptions, after?: Place) =>
  new Walk(after).visit(upload, [], options, []);
