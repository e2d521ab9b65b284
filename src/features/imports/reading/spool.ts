// Where the entries of an upload wait between being read and being written. It is only a cache: a job that
// is taken up again, on any node, reads its upload anew.
import { randomUUID } from "node:crypto";
import { type FileHandle, open, unlink } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { ImportEntry } from "../../../formats/reading/findings.ts";
import { overLimit } from "../../../io/bytes.ts";
import { messageOf, Refusal } from "../../../values/errors.ts";
import type { TypeCatalog } from "../../../values/indicators/type-catalog.ts";
import { unpackEntries } from "./packing.ts";

/** Up to this much stays in memory, so that most imports need no temporary file. */
const HELD_BYTES = 4 * 1024 * 1024;

interface Part {
  /** The name of the file that it came from. */
  file: string;
  count: number;
  /** The bytes themselves, or where they are in the temporary file. */
  bytes: Buffer | { start: number; length: number };
}

export interface SpooledEntry extends ImportEntry {
  /** Set if the upload has several files. */
  file?: string;
}

/** The file has no name from the start, so not even a crash leaves it behind. */
async function temporaryFile(): Promise<FileHandle> {
  const path = join(tmpdir(), `threatkeep-${randomUUID()}`);
  const file = await open(path, "wx+", 0o600);
  await unlink(path);
  return file;
}

export class Spool {
  /** Of the entries. */
  count = 0;
  readonly #parts: Part[] = [];
  #file?: FileHandle;
  #size = 0;

  constructor(
    private readonly types: TypeCatalog,
    private readonly maxBytes: number,
  ) {}

  /** In bytes. */
  get size(): number {
    return this.#size;
  }

  async add(file: string, bytes: Buffer, count: number): Promise<void> {
    if (count === 0) return;
    const start = this.#size;
    this.#size += bytes.length;
    if (this.#size > this.maxBytes)
      throw overLimit("What the file says of its values, written out for each,", this.maxBytes);
    const isHeld = this.#size <= HELD_BYTES;
    if (!isHeld) await this.#write(bytes, start);
    this.#parts.push({ file, count, bytes: isHeld ? Buffer.from(bytes) : { start, length: bytes.length } });
    this.count += count;
  }

  async #write(bytes: Buffer, start: number) {
    try {
      this.#file ??= await temporaryFile();
      const { bytesWritten } = await this.#file.write(bytes, 0, bytes.length, start);
      if (bytesWritten < bytes.length) throw new Error("the disk is full");
    } catch (error) {
      throw new Refusal(
        "unavailable",
        `The server cannot write to its temporary folder (TMPDIR): ${messageOf(error)}.`,
      );
    }
  }

  /** Forgets the entries after the first `count`, which came from a file that turned out broken. */
  dropAfter(count: number): void {
    while (this.count > count) this.count -= this.#parts.pop()?.count ?? 0;
  }

  clear(): void {
    this.dropAfter(0);
    this.#size = 0;
  }

  /** The entries after the first `skipped`, a part at a time. */
  async *read(skipped: number, namesFiles: boolean): AsyncGenerator<SpooledEntry[]> {
    let seen = 0;
    for (const { file, count, bytes } of this.#parts) {
      seen += count;
      if (seen <= skipped) continue;
      const entries: SpooledEntry[] = unpackEntries(await this.#bytesOf(bytes), this.types);
      if (namesFiles) for (const entry of entries) entry.file = file;
      yield entries.slice(Math.max(0, skipped - seen + count));
    }
  }

  async #bytesOf(bytes: Part["bytes"]): Promise<Buffer> {
    if (Buffer.isBuffer(bytes)) return bytes;
    const buffer = Buffer.allocUnsafe(bytes.length);
    await this.#file?.read(buffer, 0, bytes.length, bytes.start);
    return buffer;
  }

  async close(): Promise<void> {
    await this.#file?.close();
  }
}
