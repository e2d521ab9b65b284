// Sifts blocks on all cores, and hands them to the hunt in their order. Memory is a few blocks for each core.
import { availableParallelism } from "node:os";
import { Worker } from "node:worker_threads";
import type { Hunt, HuntedLog } from "../../formats/logs/hunt.ts";
import { BLOCK_BYTES, type LogBlock } from "../../io/logs/blocks.ts";
import type { HuntIndex } from "../../values/scanning/hunt-index.ts";
import { Sieve, type Sifted } from "../../values/scanning/sieve.ts";
import type { SieveTask } from "./sieve-worker.ts";

/** One thread reads the logs, and cannot feed more than this. */
const MOST_THREADS = 8;
const BLOCKS_FOR_EACH_THREAD = 3;
/** Starting threads takes as long as sifting this much. */
const WORTH_THREADS = 4 * BLOCK_BYTES;
/** Sending a smaller block to a thread costs more than sifting it here. */
const WORTH_SENDING = 16 * 1024;

class SieveThread {
  readonly #worker = new Worker(new URL("./sieve-worker.js", import.meta.url), {
    resourceLimits: { maxYoungGenerationSizeMb: 4 },
  });
  readonly waiting: { resolve(json: string): void; reject(error: unknown): void }[] = [];
  #index?: HuntIndex;
  #failure?: unknown;

  constructor() {
    this.#worker.on("message", (json) => this.waiting.shift()?.resolve(json));
    this.#worker.on("error", (error) => {
      this.#failure = error;
      for (const { reject } of this.waiting.splice(0)) reject(error);
    });
  }

  sift(bytes: Uint8Array, index: HuntIndex): Promise<string> {
    if (this.#failure) return Promise.reject(this.#failure);
    this.#worker.postMessage({ bytes, index: index === this.#index ? undefined : index.memory } satisfies SieveTask);
    this.#index = index;
    return new Promise((resolve, reject) => this.waiting.push({ resolve, reject }));
  }

  close = () => this.#worker.terminate();
}

interface Task {
  log: HuntedLog;
  block: LogBlock;
  sifted: Sifted | Promise<string>;
}

export class SievePool {
  readonly #threads: SieveThread[] = [];
  readonly #tasks: Task[] = [];
  readonly #spare: ArrayBufferLike[] = [];
  #sieve?: Sieve;
  #bytes = 0;

  /** Starts the threads at once if the logs are known to be large, so that they are ready when the index is. */
  constructor(knownBytes: number) {
    if (knownBytes > WORTH_THREADS) this.#start();
  }

  #start(): void {
    const cores = Math.min(availableParallelism(), MOST_THREADS);
    while (cores > 1 && this.#threads.length < cores) this.#threads.push(new SieveThread());
  }

  /** Copies the block, so its reader may go on. */
  async add(hunt: Hunt, log: HuntedLog, block: LogBlock): Promise<void> {
    this.#bytes += block.bytes.length;
    if (this.#bytes > WORTH_THREADS) this.#start();
    while (this.#tasks.length > BLOCKS_FOR_EACH_THREAD * this.#threads.length) await this.#finishOne(hunt);
    const bytes = new Uint8Array(this.#spare.pop() ?? new SharedArrayBuffer(BLOCK_BYTES), 0, block.bytes.length);
    bytes.set(block.bytes);
    this.#tasks.push({ log, block: { ...block, bytes }, sifted: this.#sift(bytes, hunt.index) });
  }

  #sift(bytes: Uint8Array, index: HuntIndex): Sifted | Promise<string> {
    const [idlest] = this.#threads.toSorted((one, other) => one.waiting.length - other.waiting.length);
    if (idlest && bytes.length >= WORTH_SENDING) {
      const sifted = idlest.sift(bytes, index);
      // A failure is thrown when its block's turn comes.
      sifted.catch(() => {});
      return sifted;
    }
    if (this.#sieve?.index !== index) this.#sieve = new Sieve(index);
    return this.#sieve.sift(bytes);
  }

  async #finishOne(hunt: Hunt): Promise<void> {
    const task = this.#tasks.shift();
    if (!task) return;
    const sifted = await task.sifted;
    await hunt.take(task.log, task.block, typeof sifted === "string" ? JSON.parse(sifted) : sifted);
    this.#spare.push(task.block.bytes.buffer);
  }

  /** Waits until the hunt has given the hits of every block so far. */
  async drain(hunt: Hunt): Promise<void> {
    while (this.#tasks.length > 0) await this.#finishOne(hunt);
    await hunt.flush();
  }

  async close(): Promise<void> {
    await Promise.all(this.#threads.map((thread) => thread.close()));
  }
}
