// Runs a reading in a process of its own. A thread would not do: a single large allocation in one ends the
// whole server, and its limit leaves out buffers, which is what a compressed PDF grows into.
import { type ChildProcess, fork } from "node:child_process";
import type { Place } from "../../../formats/files.ts";
import { type ByteSource, bufferSource, collect } from "../../../io/bytes.ts";
import { isPacked } from "../../../io/unpack.ts";
import { invalid } from "../../../values/errors.ts";
import { SECOND } from "../../../values/time.ts";
import { BLOCK_BYTES, type FromWorker, type ReadingEvent, type ReadingRequest, type ToWorker } from "./messages.ts";
import { readUpload } from "./read-upload.ts";

export interface ReadingLimits {
  /** For a document as a whole. Any other file is read in steps, and it is for each of them. */
  seconds: number;
  memoryBytes: number;
}

const MIB = 1024 * 1024;
/** Starting a process takes longer than reading this much plain text. */
const SMALL_BYTES = 32 * 1024;
const PROCESSES_AT_ONCE = 2;

/** The process was stopped for what the file did to it. */
class OverLimit extends Error {}

class ReadingProcess {
  readonly #child: ChildProcess;
  readonly #exited: Promise<unknown>;
  #waiting?: { resolve(event?: ReadingEvent): void; reject(error: unknown): void };
  #failure?: unknown;
  #errorOutput = "";

  constructor(
    private readonly source: ByteSource,
    request: ReadingRequest,
    private readonly limits: ReadingLimits,
  ) {
    // Told of a limit, V8 collects garbage before the watchdog has to step in.
    const execArgv = [
      `--max-old-space-size=${Math.floor((0.7 * limits.memoryBytes) / MIB)}`,
      "--max-semi-space-size=8",
    ];
    this.#child = fork(new URL("./worker.js", import.meta.url), {
      execArgv,
      // It needs none of the server's secrets.
      env: {},
      serialization: "advanced",
      stdio: ["ignore", "ignore", "pipe", "ipc"],
    });
    this.#child.stderr?.on("data", (bytes) => {
      this.#errorOutput = (this.#errorOutput + bytes).slice(-2000);
    });
    this.#child.on("message", (message: FromWorker) => this.#hear(message)).on("error", (error) => this.stop(error));
    this.#exited = new Promise((resolve) =>
      this.#child.on("close", (_, signal) => resolve(this.stop(this.#whyEnded(signal)))),
    );
    this.#send({ kind: "start", request, size: source.size, maxMemory: limits.memoryBytes });
  }

  #whyEnded(signal: NodeJS.Signals | null): Error {
    if (
      signal !== "SIGKILL" &&
      !/out of memory|allocation failed|invalid (array|table) (length|size)/i.test(this.#errorOutput)
    ) {
      return new Error(`The reading process ended${signal ? ` by ${signal}` : ""}. ${this.#errorOutput}`);
    }
    const limit = Math.floor(this.limits.memoryBytes / MIB);
    return new OverLimit(
      `Reading the file took more memory than the limit of ${limit} MiB (the setting maxReadingBytes).`,
    );
  }

  /** A process that has gone is noticed when it closes. */
  #send(message: ToWorker) {
    this.#child.send(message, () => {});
  }

  #hear(message: FromWorker) {
    if (message.kind === "event") return this.#waiting?.resolve(message.event);
    if (message.kind === "refused") return this.stop(invalid(message.reason));
    const { index } = message;
    collect(this.source.read(index * BLOCK_BYTES, Math.min(this.source.size, (index + 1) * BLOCK_BYTES))).then(
      (bytes) => this.#send({ kind: "block", index, bytes }),
      (error) => this.stop(error),
    );
  }

  /** Nothing, once the upload has been read to its end. */
  async next(deadline: number): Promise<ReadingEvent | undefined> {
    if (this.#failure) throw this.#failure;
    const tooLong = `Reading the file took longer than the limit of ${this.limits.seconds} seconds (the setting maxReadingSeconds).`;
    const timer = setTimeout(() => this.stop(new OverLimit(tooLong)), deadline - Date.now());
    this.#send({ kind: "next" });
    return new Promise<ReadingEvent | undefined>((resolve, reject) => {
      this.#waiting = { resolve, reject };
    }).finally(() => clearTimeout(timer));
  }

  stop(reason: unknown): void {
    this.#failure ??= reason;
    this.#waiting?.reject(this.#failure);
    this.#child.kill("SIGKILL");
  }

  async close(): Promise<void> {
    this.stop(new Error("The reading has ended."));
    if (this.#child.pid !== undefined) await this.#exited;
  }
}

let running = 0;
const queue = new Set<() => void>();

/** Waits until a process may start, and gives the function that lets the next one start. */
async function takeTurn(signal: AbortSignal): Promise<() => void> {
  while (running >= PROCESSES_AT_ONCE) {
    signal.throwIfAborted();
    await new Promise<void>((resolve) => {
      const wake = () => {
        queue.delete(wake);
        signal.removeEventListener("abort", wake);
        resolve();
      };
      queue.add(wake);
      signal.addEventListener("abort", wake);
    });
  }
  running++;
  return () => {
    running--;
    for (const wake of [...queue]) wake();
  };
}

/** Reads until the end, or until a file passes a limit. Gives that file's place. */
async function* readInProcess(
  source: ByteSource,
  request: ReadingRequest,
  limits: ReadingLimits,
  signal: AbortSignal,
): AsyncGenerator<ReadingEvent, Place | undefined> {
  signal.throwIfAborted();
  const child = new ReadingProcess(source, request, limits);
  const abort = () => child.stop(signal.reason);
  signal.addEventListener("abort", abort);
  const fromNow = () => Date.now() + limits.seconds * SECOND;
  let place: Place | undefined;
  let deadline: number | undefined;
  try {
    for (let event = await child.next(fromNow()); event; event = await child.next(deadline ?? fromNow())) {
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
    await child.close();
  }
}

/** The events of a small plain text, read here and now. Nothing for any other upload. */
async function readIfSmall(source: ByteSource, request: ReadingRequest): Promise<ReadingEvent[] | undefined> {
  if (source.size > SMALL_BYTES) return undefined;
  const held = bufferSource(await collect(source.read()));
  if (await isPacked(held)) return undefined;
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
): AsyncGenerator<ReadingEvent> {
  const events = await readIfSmall(source, request);
  if (events) return yield* events;
  let after: Place | undefined;
  do {
    const endTurn = await takeTurn(signal);
    try {
      after = yield* readInProcess(source, { ...request, after }, limits, signal);
    } finally {
      endTurn();
    }
  } while (after);
}
