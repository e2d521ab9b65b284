// Logs on this machine: files, folders, gzip and standard input. A fault is reported, and never ends the reading of others.
import { type FileHandle, open, readdir, realpath, stat } from "node:fs/promises";
import { join } from "node:path";
import { addAbortSignal, Readable } from "node:stream";
import { createGunzip } from "node:zlib";
import {
  BLOCK_BYTES,
  type BlockOptions,
  cutBlocks,
  HEAD_BYTES,
  isGzipped,
  type LogBlock,
  peek,
  problemOf,
} from "./blocks.ts";

const STANDARD_INPUT = "-";

export interface LogFile {
  path: string;
  /** On disk. A pipe has none. */
  size?: number;
  /** Is the same for all names of one file, and stays when the file is renamed. */
  identity?: string;
  modifiedAt?: number;
}

export interface LogProblem {
  file: string;
  problem: string;
}

const byName = new Intl.Collator("en", { numeric: true }).compare;

/** Such a folder may be a disk that is not mounted. It is no fault while it is followed. */
export const EMPTY_FOLDER = "The folder is empty.";

/** The files that are named, and all files below the folders that are, each once. */
export async function findLogs(paths: readonly string[], report: (problem: LogProblem) => void): Promise<LogFile[]> {
  const found: LogFile[] = [];
  const seen = new Set<string>();
  async function visit(path: string, isNamed: boolean): Promise<void> {
    try {
      const stats = await stat(path, { bigint: true });
      const identity = stats.ino > 0n ? `${stats.dev}:${stats.ino}` : await realpath(path);
      if (seen.has(identity)) return;
      seen.add(identity);
      if (stats.isDirectory()) {
        const names = await readdir(path);
        if (isNamed && names.length === 0) report({ file: path, problem: EMPTY_FOLDER });
        for (const name of names.sort(byName)) await visit(join(path, name), false);
      } else if (stats.isFile())
        found.push({ path, size: Number(stats.size), identity, modifiedAt: Number(stats.mtimeMs) });
      // A pipe or a device in a folder is not a log, and reading it might never end.
      else if (isNamed) found.push({ path });
    } catch (error) {
      report({ file: path, problem: problemOf(error) });
    }
  }
  for (const path of new Set(paths)) {
    if (path === STANDARD_INPUT) found.push({ path });
    else await visit(path, true);
  }
  return found;
}

async function* inflate(chunks: AsyncIterable<Uint8Array>): AsyncGenerator<Uint8Array> {
  const gunzip = createGunzip({ chunkSize: 256 * 1024 });
  let packedBytes = 0;
  async function* copies() {
    for await (const chunk of chunks) {
      packedBytes += chunk.length;
      yield Buffer.from(chunk);
    }
  }
  const source = Readable.from(copies(), { highWaterMark: 1 }).on("error", (error) => gunzip.destroy(error));
  try {
    yield* source.pipe(gunzip);
  } catch (error) {
    // A stream that fails keeps back what it had inflated by then.
    for (let rest = gunzip.read(); rest; rest = gunzip.read()) yield rest;
    throw error;
  } finally {
    source.destroy();
  }
  if (gunzip.bytesWritten < packedBytes) throw new Error("other data follows the gzip data");
}

async function* unpacked(chunks: AsyncIterable<Uint8Array>, layers = 3): AsyncGenerator<Uint8Array> {
  const { head, all } = await peek(chunks, 2);
  yield* isGzipped(head) && layers > 0 ? unpacked(inflate(all), layers - 1) : all;
}

/** Each chunk is overwritten by the next. Without a position it reads on from where the file stands, as a pipe needs. */
export async function* chunksOf(file: FileHandle, position: number | null): AsyncGenerator<Uint8Array> {
  const space = Buffer.allocUnsafeSlow(BLOCK_BYTES / 2);
  for (let at = position; ; ) {
    const { bytesRead } = await file.read(space, 0, space.length, at);
    if (bytesRead === 0) return;
    if (at !== null) at += bytesRead;
    yield space.subarray(0, bytesRead);
  }
}

export async function headOf(file: FileHandle): Promise<Buffer> {
  const { buffer, bytesRead } = await file.read(Buffer.alloc(HEAD_BYTES), 0, HEAD_BYTES, 0);
  return buffer.subarray(0, bytesRead);
}

export interface ReadOptions extends BlockOptions {
  /** Is told how many more bytes were read from the disk. */
  onRead?(bytes: number): void;
  /** Ends the reading of standard input, as if that had been closed. */
  signal?: AbortSignal;
}

async function* counted(chunks: AsyncIterable<Uint8Array>, { onRead }: ReadOptions): AsyncGenerator<Uint8Array> {
  for await (const chunk of chunks) {
    onRead?.(chunk.length);
    yield chunk;
  }
}

async function* standardInput(signal?: AbortSignal): AsyncGenerator<Uint8Array> {
  try {
    yield* signal ? addAbortSignal(signal, process.stdin) : process.stdin;
  } catch (error) {
    if (!signal?.aborted) throw error;
  }
}

/** The blocks of one log. It does not throw: what cannot be read is reported. */
export async function* readLog(path: string, given: ReadOptions): AsyncGenerator<LogBlock> {
  // A Buffer finds a byte many times faster than a plain array does.
  const options = { space: Buffer.allocUnsafeSlow(BLOCK_BYTES), ...given };
  if (path === STANDARD_INPUT)
    return yield* cutBlocks(unpacked(counted(standardInput(options.signal), options)), options);
  let file: FileHandle | undefined;
  try {
    file = await open(path);
    yield* cutBlocks(unpacked(counted(chunksOf(file, null), options)), options);
  } catch (error) {
    options.report(problemOf(error));
  } finally {
    await file?.close();
  }
}
