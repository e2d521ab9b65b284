// A process that reads uploads, as the server sees it. A thread would not do: a single large allocation in one
// ends the whole server, and its limit leaves out buffers, which is what a compressed PDF grows into.
import { type ChildProcess, fork } from "node:child_process";
import type { Socket } from "node:net";
import { createInterface } from "node:readline";
import { type ByteSource, collect } from "../../../io/bytes.ts";
import { invalid } from "../../../values/errors.ts";
import { BLOCK_BYTES, type FromWorker, type ReadingEvent, type ReadingRequest, type ToWorker } from "./messages.ts";

const MIB = 1024 * 1024;
const OUT_OF_MEMORY = /out of memory|allocation failed|invalid (array|table) (length|size)/i;

/** About what a process has before it has read anything. */
export const STARTING_MEMORY = 80 * MIB;

/** The process was stopped for what the file did to it. */
export class OverLimit extends Error {}

export class ReadingProcess {
  /** It read its last upload to the end, and has enough memory left for another. */
  isReusable = false;
  /** In bytes, as it last reported. */
  memory = STARTING_MEMORY;
  readonly #child: ChildProcess;
  #upload?: { id: number; source: ByteSource };
  #uploads = 0;
  #heard: ReadingEvent[] = [];
  #waiting?: { resolve(): void; reject(error: unknown): void };
  #failure?: unknown;
  #errorOutput = "";

  constructor(
    readonly maxMemory: number,
    onMemoryChange: () => void,
  ) {
    this.#child = fork(new URL("./worker.js", import.meta.url), [String(maxMemory)], {
      // Told of a limit, V8 collects garbage before the watchdog has to step in.
      execArgv: [`--max-old-space-size=${Math.floor((0.7 * maxMemory) / MIB)}`, "--max-semi-space-size=8"],
      // It needs none of the server's secrets.
      env: {},
      serialization: "advanced",
      stdio: ["ignore", "ignore", "pipe", "ipc", "pipe"],
    });
    const reports = this.#child.stdio?.[4] as Socket | undefined;
    if (reports) {
      createInterface(reports).on("line", (line) => {
        this.memory = Number(line);
        onMemoryChange();
      });
    }
    this.#child.stderr?.on("data", (bytes) => {
      this.#errorOutput = (this.#errorOutput + bytes).slice(0, 4000);
    });
    this.#child.on("message", (message: FromWorker) => this.#hear(message));
    this.#child.on("error", (error) => this.stop(error)).on("close", (_, signal) => this.stop(this.#whyEnded(signal)));
    // It never keeps the server from stopping, and ends by itself when the server has.
    for (const handle of [this.#child, this.#child.channel, this.#child.stderr as Socket | null, reports])
      handle?.unref();
  }

  get isStopped(): boolean {
    return this.#failure !== undefined;
  }

  begin(source: ByteSource, request: ReadingRequest): void {
    this.isReusable = false;
    this.#heard = [];
    this.#upload = { id: ++this.#uploads, source };
    this.#send({ kind: "start", upload: this.#upload.id, size: source.size, request });
  }

  /** Gives nothing once the upload has been read to its end. */
  async next(): Promise<ReadingEvent | undefined> {
    if (this.#failure) throw this.#failure;
    if (this.#heard.length === 0 && this.#upload) {
      this.#send({ kind: "next" });
      await new Promise<void>((resolve, reject) => {
        this.#waiting = { resolve, reject };
      });
    }
    return this.#heard.shift();
  }

  stop(reason: unknown = new Error("The reading process was stopped.")): void {
    this.isReusable = false;
    this.#failure ??= reason;
    this.#waiting?.reject(this.#failure);
    this.#child.kill("SIGKILL");
  }

  #whyEnded(signal: NodeJS.Signals | null): Error {
    if (signal !== "SIGKILL" && !OUT_OF_MEMORY.test(this.#errorOutput)) {
      return new Error(`The reading process ended${signal ? ` by ${signal}` : ""}. ${this.#errorOutput}`);
    }
    const limit = Math.floor(this.maxMemory / MIB);
    return new OverLimit(
      `Reading the file took more memory than the limit of ${limit} MiB (the setting maxReadingBytes).`,
    );
  }

  /** A process that has gone is noticed when it closes. */
  #send(message: ToWorker) {
    this.#child.send(message, () => {});
  }

  #hear(message: FromWorker) {
    if (message.kind === "finished") {
      this.isReusable = !this.#failure && message.memory < this.maxMemory / 2;
      this.#upload = undefined;
    }
    if (message.kind === "events" || message.kind === "finished") {
      this.#heard = message.events;
      this.#waiting?.resolve();
    } else if (message.kind === "refused") {
      this.stop(invalid(message.reason));
    } else if (message.upload === this.#upload?.id) {
      const [{ upload, index }, { source }] = [message, this.#upload];
      collect(source.read(index * BLOCK_BYTES, Math.min(source.size, (index + 1) * BLOCK_BYTES))).then(
        (bytes) => this.#send({ kind: "block", upload, index, bytes }),
        (error) => upload === this.#upload?.id && this.stop(error),
      );
    }
  }
}
