// Lets a source of bytes finish at its own pace, however slowly they are taken.
import { createCipheriv, randomBytes } from "node:crypto";
import { EventEmitter, once } from "node:events";
import { type FileHandle, open, unlink } from "node:fs/promises";
import { join } from "node:path";
import { Readable } from "node:stream";

const MOST_IN_MEMORY = 4 * 1024 * 1024;

/** A queue of bytes in a file that has no name, so that nothing is left behind. Its key is only ever in memory. */
class Overflow {
  #file?: FileHandle;
  #size = 0;
  readonly #key = randomBytes(32);

  constructor(private readonly folder: string) {}

  /** Gives the function that reads the bytes back. */
  async put(bytes: Buffer): Promise<() => Promise<Buffer>> {
    if (!this.#file) {
      const path = join(this.folder, `.overflow-${randomBytes(6).toString("hex")}`);
      this.#file = await open(path, "wx+", 0o600);
      await unlink(path);
    }
    const [file, position, { length }, iv] = [this.#file, this.#size, bytes, randomBytes(16)];
    // In this mode, the same step encrypts and decrypts.
    const scramble = (some: Buffer) => createCipheriv("aes-256-ctr", this.#key, iv).update(some);
    const { bytesWritten } = await file.write(scramble(bytes), 0, length, position);
    if (bytesWritten < length) throw new Error("the disk is full");
    this.#size += length;
    return async () => scramble((await file.read(Buffer.alloc(length), 0, length, position)).buffer);
  }

  async close(): Promise<void> {
    await this.#file?.close();
  }
}

/**
 * The same bytes. What has not been taken yet waits in memory, and then in a file in `folder`. If that file cannot be
 * written, `onStall` is told once, and the source has to wait after all.
 */
export async function* readAhead(source: AsyncIterable<Buffer>, folder: string, onStall: (error: unknown) => void) {
  const [overflow, queue, events] = [
    new Overflow(folder),
    new Readable({ objectMode: true, read() {} }),
    new EventEmitter(),
  ];
  let [inMemory, hasRoom] = [0, true];

  async function hold(bytes: Buffer): Promise<() => Buffer | Promise<Buffer>> {
    if (inMemory >= MOST_IN_MEMORY && hasRoom) {
      try {
        return await overflow.put(bytes);
      } catch (error) {
        hasRoom = false;
        onStall(error);
      }
    }
    while (inMemory >= MOST_IN_MEMORY && !queue.destroyed) await once(events, "taken");
    inMemory += bytes.length;
    return () => {
      inMemory -= bytes.length;
      events.emit("taken");
      return bytes;
    };
  }

  async function fill(): Promise<void> {
    for await (const bytes of source) {
      if (queue.destroyed) return;
      queue.push(await hold(bytes));
    }
    queue.push(null);
  }

  const filling = fill().catch((error) => queue.destroy(error));
  try {
    for await (const take of queue) yield (await take()) as Buffer;
  } finally {
    events.emit("taken");
    await filling;
    await overflow.close();
  }
}
