// Follows logs as they grow, are rotated by renaming or by copying and truncating, and appear in a folder.
import { type FileHandle, open, readdir } from "node:fs/promises";
import { basename, dirname, join } from "node:path";
import {
  BLOCK_BYTES,
  BlockCutter,
  HEAD_BYTES,
  isGzipped,
  type LogBlock,
  problemOf,
  whyUnreadable,
  wideEncodingOf,
} from "./blocks.ts";
import { breakerFor } from "./breakers.ts";
import { chunksOf, EMPTY_FOLDER, findLogs, headOf, type LogProblem, readLog } from "./files.ts";

/** One log's content from its first byte on, under whatever name and in whatever file it now is. */
export interface FollowedLog {
  path: string;
  /** When it was last written, as of its first reading. */
  modifiedAt: number;
}

interface Content extends FollowedLog {
  /** Its first bytes, by which a copy of it is known. */
  head: Buffer;
  /** How far it has been read, on the disk. */
  position: number;
  /** When it was last written, as of its last reading. */
  writtenAt?: number;
  cutter?: BlockCutter;
  decoder?: InstanceType<typeof TextDecoder>;
}

interface OpenFile {
  handle: FileHandle;
  content: Content;
  /** Its size and time at the last reading, so that a file that has not changed costs nothing more. */
  state?: string;
  /** Since when it has had no name among the paths, and no new line. */
  goneSince?: number;
}

/** A program may go on writing to a file that was renamed, until it is told to open the new one. */
const PATIENCE = 60_000;
/** How many contents that have left their file are remembered, in case a copy of one turns up. */
const MOST_ENDED = 64;

const startsWith = (bytes: Buffer, start: Buffer) => bytes.subarray(0, start.length).equals(start);

async function* restOf(content: Content, handle: FileHandle): AsyncGenerator<[FollowedLog, LogBlock]> {
  for await (const chunk of chunksOf(handle, content.position)) {
    content.position += chunk.length;
    const text = content.decoder ? Buffer.from(content.decoder.decode(chunk, { stream: true })) : chunk;
    for (const block of content.cutter?.add(text) ?? []) yield [content, block];
    content.cutter?.release();
  }
}

export class Follower {
  /** By the file's identity. */
  readonly #open = new Map<string, OpenFile>();
  readonly #passedOver = new Set<string>();
  readonly #seemCopies = new Set<string>();
  readonly #reported = new Set<string>();
  readonly #space = Buffer.allocUnsafeSlow(BLOCK_BYTES);
  #ended: Content[] = [];
  #isFirst = true;

  constructor(
    readonly paths: readonly string[],
    readonly onProblem: (problem: LogProblem) => void,
    readonly encoding?: string,
  ) {}

  readonly #report = (problem: LogProblem) => {
    const text = `${problem.file} ${problem.problem}`;
    if (!this.#reported.has(text)) this.onProblem(problem);
    this.#reported.add(text);
  };

  /** All that is new since the last call. The first call gives the logs from their start. */
  async *poll(): AsyncGenerator<[FollowedLog, LogBlock]> {
    // A path is missing for a moment while it is rotated.
    const isPassing = ({ problem }: LogProblem) =>
      problem === EMPTY_FOLDER || (!this.#isFirst && problem === problemOf({ code: "ENOENT" }));
    const files = await findLogs(this.paths, (problem) => isPassing(problem) || this.#report(problem));
    const names = new Map(files.map((file) => [file.identity, file]));
    for (const [identity, file] of this.#open) {
      const named = names.get(identity);
      const state = named && `${named.size} ${named.modifiedAt}`;
      file.content.path = named?.path ?? file.content.path;
      file.goneSince = named ? undefined : (file.goneSince ?? Date.now());
      if (state && state === file.state) continue;
      file.state = state;
      yield* this.#guarded(file.content.path, this.#readOn(file));
      if (file.goneSince === undefined || Date.now() - file.goneSince < PATIENCE) continue;
      for (const block of file.content.cutter?.finish() ?? []) yield [file.content, block];
      await file.handle.close();
      this.#open.delete(identity);
    }
    for (const known of [this.#passedOver, this.#seemCopies]) {
      for (const identity of known) if (!names.has(identity)) known.delete(identity);
    }
    for (const { identity, path, size = 0 } of files) {
      if (!identity || size === 0 || this.#open.has(identity) || this.#passedOver.has(identity)) continue;
      yield* this.#guarded(path, this.#begin(identity, path, size));
    }
    this.#isFirst = false;
  }

  async *#guarded<T>(file: string, work: AsyncIterable<T>): AsyncGenerator<T> {
    try {
      yield* work;
    } catch (error) {
      this.#report({ file, problem: problemOf(error) });
    }
  }

  async *#begin(identity: string, path: string, size: number): AsyncGenerator<[FollowedLog, LogBlock]> {
    const handle = await open(path);
    try {
      const [head, { mtimeMs }] = [await headOf(handle), await handle.stat()];
      const content: Content = { path, modifiedAt: mtimeMs, head: Buffer.alloc(0), position: 0 };
      if (head.length < 2) return;
      if (isGzipped(head) || whyUnreadable(head)) {
        this.#passedOver.add(identity);
        // A packed file that appears later is a rotated log, whose lines have been seen.
        if (!this.#isFirst) return;
        const report = (problem: string) => this.#report({ file: path, problem });
        for await (const block of readLog(path, { report, encoding: this.encoding })) yield [content, block];
        return;
      }
      const isCopyOf = (other: Content) => other.head.length > 0 && startsWith(head, other.head);
      // A copy is taken up once its original has been emptied, at the place to which that had been read.
      const alike = [...this.#open.values()].filter((file) => !this.#isFirst && isCopyOf(file.content));
      const isFirstSight = !this.#seemCopies.has(identity);
      // A file that outgrows the other only began with the same lines.
      if (alike.some((file) => isFirstSight || size <= file.content.position)) {
        this.#seemCopies.add(identity);
        return;
      }
      const original = this.#ended.findLast(isCopyOf);
      this.#ended = this.#ended.filter((other) => other !== original);
      const file = { handle, content: original ? Object.assign(original, { path }) : content };
      this.#open.set(identity, file);
      yield* this.#readOn(file);
    } finally {
      if (!this.#open.has(identity)) await handle.close();
    }
  }

  async *#readOn(file: OpenFile): AsyncGenerator<[FollowedLog, LogBlock]> {
    const { size, mtimeMs } = await file.handle.stat();
    const head = await headOf(file.handle);
    if (size < file.content.position || !startsWith(head, file.content.head)) {
      yield* this.#guarded(file.content.path, this.#restInCopy(file.content));
      this.#ended = [...this.#ended, file.content].slice(-MOST_ENDED);
      file.content = { path: file.content.path, modifiedAt: mtimeMs, head: Buffer.alloc(0), position: 0 };
    }
    const { content } = file;
    if (size === content.position || size < 2) return;
    if (content.head.length < HEAD_BYTES) content.head = head;
    if (!content.cutter) {
      const encoding = this.encoding ?? wideEncodingOf(head);
      const report = (problem: string) => this.#report({ file: content.path, problem });
      content.decoder = encoding ? new TextDecoder(encoding) : undefined;
      content.cutter = new BlockCutter(report, {
        breaker: encoding ? undefined : breakerFor(head),
        space: this.#space,
      });
    }
    content.writtenAt = mtimeMs;
    yield* restOf(content, file.handle);
    file.goneSince &&= Date.now();
  }

  /** What was written just before a truncation is only in the copy, which need not be among the paths. */
  async *#restInCopy(content: Content): AsyncGenerator<[FollowedLog, LogBlock]> {
    const [folder, { path, writtenAt = Infinity }] = [dirname(content.path), content];
    const names = await readdir(folder).catch(() => []);
    const siblings = names.filter((name) => name.startsWith(basename(path))).map((name) => join(folder, name));
    for (const { identity, path, size = 0, modifiedAt = 0 } of await findLogs(siblings, () => {})) {
      if (!identity || this.#open.has(identity) || size <= content.position || modifiedAt + 1 < writtenAt) continue;
      const handle = await open(path);
      try {
        if (startsWith(await headOf(handle), content.head)) return yield* restOf(content, handle);
      } finally {
        await handle.close();
      }
    }
  }

  /** Gives the last lines, which have no line end yet, and closes the files. */
  async *close(): AsyncGenerator<[FollowedLog, LogBlock]> {
    for (const { handle, content } of this.#open.values()) {
      await handle.close();
      for (const block of content.cutter?.finish() ?? []) yield [content, block];
    }
    this.#open.clear();
  }
}
