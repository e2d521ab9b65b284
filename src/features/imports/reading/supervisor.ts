// Reads an upload within limits of time and memory, so that no file can stall or end the server.
import type { Directory } from "../../../core/access/index.ts";
import type { Place } from "../../../formats/files.ts";
import { type ByteSource, bufferSource, collect } from "../../../io/bytes.ts";
import { isPacked } from "../../../io/unpack.ts";
import { invalid } from "../../../values/errors.ts";
import { SECOND } from "../../../values/time.ts";
import type { ReadingEvent, ReadingRequest, Restart } from "./messages.ts";
import { type Borrower, borrowProcess, CrowdedOut, returnProcess } from "./pool.ts";
import { OverLimit } from "./process.ts";
import { readUpload } from "./read-upload.ts";

export interface ReadingLimits {
  /** For a document as a whole. Any other file is read in steps, and it is for each of them. */
  seconds: number;
  memoryBytes: number;
  /** A large upload leaves one of the processes to the others. */
  isLarge: boolean;
}

export const limitsOf = (directory: Directory, isLarge: boolean): ReadingLimits => ({
  seconds: directory.setting("maxReadingSeconds"),
  memoryBytes: directory.setting("maxReadingBytes"),
  isLarge,
});

/** Starting a process takes longer than reading this much plain text. */
const SMALL_BYTES = 256 * 1024;
/** It is a long line that can keep a pattern busy. */
const SHORT_LINE = 8 * 1024;

/** Reads until the end, or until a file passes a limit. Gives that file's place. */
async function* readInProcess(
  source: ByteSource,
  request: ReadingRequest,
  limits: ReadingLimits,
  borrower: Borrower,
): AsyncGenerator<ReadingEvent, Place | undefined> {
  const { signal } = borrower;
  const child = await borrowProcess(limits.memoryBytes, borrower);
  const abort = () => child.stop(signal.reason);
  const tooLong = `Reading the file took longer than the limit of ${limits.seconds} seconds (the setting maxReadingSeconds).`;
  const fromNow = () => performance.now() + limits.seconds * SECOND;
  let place: Place | undefined;
  let deadline: number | undefined;
  function next() {
    const timer = setTimeout(() => child.stop(new OverLimit(tooLong)), (deadline ?? fromNow()) - performance.now());
    return child.next().finally(() => clearTimeout(timer));
  }
  try {
    signal.addEventListener("abort", abort);
    child.begin(source, request);
    for (let event = await next(); event; event = await next()) {
      if (event.kind === "begun") place = event.place;
      if (event.kind === "opened") deadline = event.isDocument ? fromNow() : undefined;
      if (event.kind === "read" || event.kind === "skipped" || event.kind === "failed")
        [place, deadline] = [undefined, undefined];
      yield event;
    }
    return undefined;
  } catch (error) {
    if (!(error instanceof OverLimit)) throw error;
    // Between two files, it is the archive itself that passed the limit.
    if (!place) throw invalid(error.message);
    yield { kind: "failed", reason: error.message };
    return place.length > 0 ? place : undefined;
  } finally {
    signal.removeEventListener("abort", abort);
    returnProcess(child);
  }
}

/** The events of a small plain text, read here and now. Nothing for any other upload. */
async function readIfSmall(source: ByteSource, request: ReadingRequest): Promise<ReadingEvent[] | undefined> {
  if (source.size > SMALL_BYTES) return undefined;
  const bytes = await collect(source.read());
  const held = bufferSource(bytes);
  const hasLongLine = bytes
    .toString("latin1")
    .split("\n")
    .some(({ length }) => length > SHORT_LINE);
  if (hasLongLine || (await isPacked(held))) return undefined;
  const events: ReadingEvent[] = [];
  for await (const event of readUpload(held, request)) {
    if (event.kind === "opened" && (event.isDocument || event.isArchive)) return undefined;
    events.push(event);
  }
  return events;
}

/** A file that passes a limit fails by itself, and a new process goes on with the files after it. */
export async function* readWithinLimits(
  source: ByteSource,
  request: ReadingRequest,
  limits: ReadingLimits,
  signal: AbortSignal,
): AsyncGenerator<ReadingEvent | Restart> {
  const events = await readIfSmall(source, request);
  if (events) return yield* events;
  const borrower = { size: source.size, isLarge: limits.isLarge, signal, since: performance.now() };
  for (let after: Place | undefined; ; ) {
    try {
      after = yield* readInProcess(source, { ...request, after }, limits, borrower);
      if (!after) return;
    } catch (error) {
      if (!(error instanceof CrowdedOut)) throw error;
      after = undefined;
      yield { kind: "restart" };
    }
  }
}
