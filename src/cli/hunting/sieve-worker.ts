// Sifts the blocks that the main thread puts in shared memory.
import { parentPort } from "node:worker_threads";
import { HuntIndex } from "../../values/scanning/hunt-index.ts";
import { Sieve } from "../../values/scanning/sieve.ts";

export interface SieveTask {
  bytes: Uint8Array;
  /** The index's memory, if it is not that of the task before. */
  index?: ArrayBufferLike;
}

let sieve: Sieve | undefined;

parentPort?.on("message", ({ bytes, index }: SieveTask) => {
  if (index) sieve = new Sieve(new HuntIndex(index));
  parentPort?.postMessage(sieve?.sift(bytes));
});
