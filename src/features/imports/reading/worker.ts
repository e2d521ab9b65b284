// The process that reads uploads, one after another. It asks the server for the bytes, and hands over what it finds when asked.
import { Worker } from "node:worker_threads";
import { LRUCache } from "lru-cache";
import type { ByteSource } from "../../../io/bytes.ts";
import { Refusal } from "../../../values/errors.ts";
import { BLOCK_BYTES, type FromWorker, type ReadingEvent, type ToWorker } from "./messages.ts";
import { readUpload } from "./read-upload.ts";

const send = (message: FromWorker) => process.send?.(message);

class Upload implements ByteSource {
  /** A zip is read in many small ranges. */
  readonly #blocks = new LRUCache<number, Promise<Buffer>>({ max: 4 });
  readonly #awaited = new Map<number, ((bytes: Buffer) => void)[]>();

  constructor(
    readonly id: number,
    readonly size: number,
  ) {}

  async *read(start = 0, end = this.size): AsyncGenerator<Buffer> {
    for (let at = start; at < Math.min(end, this.size); ) {
      const index = Math.floor(at / BLOCK_BYTES);
      const part = (await this.#block(index)).subarray(at - index * BLOCK_BYTES, end - index * BLOCK_BYTES);
      at += part.length;
      yield part;
    }
  }

  receive(index: number, bytes: Buffer): void {
    this.#awaited.get(index)?.shift()?.(bytes);
  }

  #block(index: number): Promise<Buffer> {
    let block = this.#blocks.get(index);
    if (!block) {
      block = new Promise((resolve) => this.#awaited.set(index, [...(this.#awaited.get(index) ?? []), resolve]));
      this.#blocks.set(index, block);
      send({ kind: "wantsBlock", upload: this.id, index });
    }
    return block;
  }
}

let reading: { upload: Upload; events: AsyncGenerator<ReadingEvent> } | undefined;
let ahead: Promise<FromWorker> | undefined;

/** The server must know of a file, and that it is a document, before the file can keep this process busy. */
const cannotWait = (event: ReadingEvent) =>
  event.kind === "begun" || (event.kind === "opened" && event.isDocument) || (event.kind === "part" && !event.isLast);

async function readNext(): Promise<FromWorker> {
  const events: ReadingEvent[] = [];
  try {
    for (let step = await reading?.events.next(); step?.value; step = await reading?.events.next()) {
      events.push(step.value);
      if (cannotWait(step.value)) return { kind: "events", events };
    }
    reading = undefined;
    return { kind: "finished", events, memory: process.memoryUsage.rss() };
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    return { kind: "refused", reason: error.message };
  }
}

async function sendNext() {
  const message = await (ahead ?? readNext());
  send(message);
  // It reads on while the server stores a part, but never into a file that the server has not heard of.
  ahead = message.kind === "events" && message.events.at(-1)?.kind === "part" ? readNext() : undefined;
}

new Worker(new URL("./watchdog.js", import.meta.url), { workerData: Number(process.argv[2]) }).unref();

process.on("message", (message: ToWorker) => {
  if (message.kind === "start") {
    const upload = new Upload(message.upload, message.size);
    reading = { upload, events: readUpload(upload, message.request) };
  } else if (message.kind === "next") {
    void sendNext();
  } else if (message.upload === reading?.upload.id) {
    reading.upload.receive(message.index, message.bytes);
  }
});
process.on("disconnect", () => process.exit());
