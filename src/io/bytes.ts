import { pipeline, Readable } from "node:stream";
import { setImmediate as nextTurn } from "node:timers/promises";
import { createGunzip } from "node:zlib";
import { invalid, Refusal } from "../values/errors.ts";

/** Stored content that can be read more than once, and from any place. */
export interface ByteSource {
  size: number;
  /** The bytes from `start` up to, but not including, `end`. */
  read(start?: number, end?: number): AsyncIterable<Buffer>;
}

export interface NamedFile {
  name: string;
  source: ByteSource;
}

export function bufferSource(buffer: Buffer): ByteSource {
  return {
    size: buffer.length,
    async *read(start, end) {
      yield buffer.subarray(start, end);
    },
  };
}

export async function collect(bytes: AsyncIterable<Buffer>): Promise<Buffer> {
  const parts: Buffer[] = [];
  for await (const part of bytes) parts.push(part);
  return Buffer.concat(parts);
}

const SLICE = 8 * 1024;

/** Yields small slices and lets other work run between them, so that parsing a file does not hold up requests. */
export async function* paced(bytes: AsyncIterable<Buffer>, size = SLICE): AsyncGenerator<Buffer> {
  for await (const part of bytes) {
    for (let at = 0; at < part.length; at += size) {
      yield part.subarray(at, at + size);
      await nextTurn();
    }
  }
}

export async function* limited(bytes: AsyncIterable<Buffer>, limit: number, what: string): AsyncGenerator<Buffer> {
  let total = 0;
  for await (const part of bytes) {
    total += part.length;
    if (total > limit) throw overLimit(what, limit);
    yield part;
  }
}

export const overLimit = (what: string, limit: number) =>
  new Refusal("tooLarge", `${what} is larger than the limit of ${limit} bytes.`);

export const isGzip = (head: Buffer) => head[0] === 0x1f && head[1] === 0x8b;

export async function* gunzip(bytes: AsyncIterable<Buffer>): AsyncGenerator<Buffer> {
  try {
    // An error of either stream reaches the loop, so the callback has nothing to do.
    yield* pipeline(Readable.from(bytes), createGunzip({ chunkSize: 256 * 1024 }), () => {});
  } catch (error) {
    const { code, message } = error as NodeJS.ErrnoException;
    throw code?.startsWith("Z_") ? invalid(`The file is not whole, valid gzip: ${message}.`) : error;
  }
}
