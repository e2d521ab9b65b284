// The process that reads an upload. It asks the server for the bytes, and hands over one event at a time.
import { Worker } from "node:worker_threads";
import { LRUCache } from "lru-cache";
import type { ByteSource } from "../../../io/bytes.ts";
import { Refusal } from "../../../values/errors.ts";
import { BLOCK_BYTES, type FromWorker, type ReadingEvent, type ToWorker } from "./messages.ts";
import { readUpload } from "./read-upload.ts";

const send = (message: FromWorker) => process.send?.(message);

const awaited = new Map<number, (bytes: Buffer) => void>();
const arriving = new Map<number, Promise<Buffer>>();
/** A zip is read in many small ranges. */
const recent = new LRUCache<number, Buffer>({ max: 4 });

async function block(index: number): Promise<Buffer> {
  const held = recent.get(index);
  if (held) return held;
  if (!arriving.has(index)) {
    arriving.set(index, new Promise((resolve) => awaited.set(index, resolve)));
    send({ kind: "wantsBlock", index });
  }
  return arriving.get(index) as Promise<Buffer>;
}

function uploadOf(size: number): ByteSource {
  return {
    size,
    async *read(start = 0, end = size) {
      for (let at = start; at < Math.min(end, size); ) {
        const index = Math.floor(at / BLOCK_BYTES);
        const part = (await block(index)).subarray(at - index * BLOCK_BYTES, end - index * BLOCK_BYTES);
        at += part.length;
        yield part;
      }
    },
  };
}

let events: AsyncGenerator<ReadingEvent> | undefined;

async function sendNext() {
  try {
    send({ kind: "event", event: (await events?.next())?.value });
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    send({ kind: "refused", reason: error.message });
  }
}

process.on("message", (message: ToWorker) => {
  if (message.kind === "start") {
    new Worker(new URL("./watchdog.js", import.meta.url), { workerData: message.maxMemory }).unref();
    events = readUpload(uploadOf(message.size), message.request);
  } else if (message.kind === "next") {
    void sendNext();
  } else {
    recent.set(message.index, message.bytes);
    awaited.get(message.index)?.(message.bytes);
    for (const waiting of [awaited, arriving]) waiting.delete(message.index);
  }
});
process.on("disconnect", () => process.exit());
