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
  // JSON is read faster than cloned objects are, and stays one compact text while its block waits for its turn.
  parentPort?.postMessage(JSON.stringify(sieve?.sift(bytes)));
});
