// A log's bytes as blocks of whole lines. It needs nothing of Node.js, so the console reads a dropped file with it too.
import { detect } from "chardet";
import { type Breaker, breakerFor } from "./breakers.ts";

export interface LogBlock {
  /** Whole lines in UTF-8, with their line ends. The next block overwrites these bytes, so copy what you keep. */
  bytes: Uint8Array;
  /** Where the block starts in the log, counted after unpacking and decoding. */
  offset: number;
  /** Set on each piece of a line that is too long for one block. */
  isPiece?: boolean;
  /** Set on a last line that has no line end, and so may still grow. */
  isUnfinished?: boolean;
}

/** Is told, in a sentence, about each part of a log that could not be read as it should. */
export type Report = (problem: string) => void;

export const BLOCK_BYTES = 1024 * 1024;
export const LINE_FEED = 10;

type Chunks = AsyncIterable<Uint8Array>;

/** Joins the first chunks until they have `length` bytes, or a line end, so that the first chunk shows what follows. */
export async function peek(chunks: Chunks, length: number): Promise<{ head: Uint8Array; all: Chunks }> {
  const iterator = chunks[Symbol.asyncIterator]();
  let head = new Uint8Array(0);
  let isOver = false;
  while (head.length < length && !isOver && !(head.length > 1 && head.includes(LINE_FEED))) {
    const next = await iterator.next();
    if (next.done) isOver = true;
    else {
      const joined = new Uint8Array(head.length + next.value.length);
      joined.set(head);
      joined.set(next.value, head.length);
      head = joined;
    }
  }
  async function* all() {
    try {
      yield head;
      if (!isOver) yield* { [Symbol.asyncIterator]: () => iterator };
    } finally {
      await iterator.return?.();
    }
  }
  return { head, all: all() };
}

export const HEAD_BYTES = 4096;
const startOf = (head: Uint8Array) => String.fromCharCode(...head.subarray(0, 32));

export const isGzipped = (head: Uint8Array) => head[0] === 0x1f && head[1] === 0x8b;

const UNREADABLE: [RegExp, string][] = [
  [/^.7zXZ\0/, "It is packed with xz. Send it through xzcat to standard input."],
  [/^BZh\d1AY&SY/, "It is packed with bzip2. Send it through bzcat to standard input."],
  [/^\(\xb5\/\xfd/, "It is packed with zstd. Send it through zstdcat to standard input."],
  [/^PK..\W\0/s, "It is a zip archive. Unpack it first."],
  [/^ElfFile\0/, "It is a Windows event log in binary form. Export it as XML first."],
  [/^LPKSHHRH/, "It is a systemd journal. Send the output of journalctl to standard input."],
];

/** Why a file that starts so has no text to read. */
export const whyUnreadable = (head: Uint8Array) => UNREADABLE.find(([magic]) => magic.test(startOf(head)))?.[1];

/** Values are ASCII, which every common encoding but UTF-16 leaves as it is. That is told by its byte-order mark, or by a NUL in every other byte. */
export function wideEncodingOf(head: Uint8Array): string | undefined {
  const encoding = String(detect(head.subarray(0, 2)));
  if (encoding.startsWith("UTF-16")) return encoding;
  const start = startOf(head).replace(/[\t\n\r -~]/g, "a");
  return start.startsWith("a\0".repeat(8)) ? "UTF-16LE" : start.startsWith("\0a".repeat(8)) ? "UTF-16BE" : undefined;
}

async function* toUtf8(chunks: Chunks, encoding: string): AsyncGenerator<Uint8Array> {
  const [decoder, encoder] = [new TextDecoder(encoding), new TextEncoder()];
  for await (const chunk of chunks) yield encoder.encode(decoder.decode(chunk, { stream: true }));
  yield encoder.encode(decoder.decode());
}

/** A line that must be cut is cut after a space, a tab, a quote or a NUL, which no value holds. */
function endOfPiece(bytes: Uint8Array): number {
  const from = Math.max(0, bytes.length - 64 * 1024);
  const last = bytes.subarray(from).findLastIndex((byte) => byte <= 0x20 || byte === 0x22);
  return last < 0 ? bytes.length : from + last + 1;
}

export interface CutterOptions {
  breaker?: Breaker;
  /** The memory to cut in. Its length is the limit for a line. */
  space?: Uint8Array;
}

/** Takes chunks that end anywhere, and gives blocks that end where lines do. */
export class BlockCutter {
  readonly #shared: Uint8Array;
  #space: Uint8Array;
  readonly #breaker?: Breaker;
  readonly #reported = new Set<string>();
  #offset = 0;
  #length = 0;
  #isInLongLine = false;

  constructor(
    readonly report: Report,
    { breaker, space = new Uint8Array(BLOCK_BYTES) }: CutterOptions = {},
  ) {
    [this.#breaker, this.#space, this.#shared] = [breaker, space, space];
  }

  /** Moves the start of the next line out of `space`, so that other cutters may use that until the next `add`. */
  release(): void {
    this.#space = Uint8Array.from(this.#held);
  }

  *add(chunk: Uint8Array): Generator<LogBlock> {
    if (this.#space !== this.#shared) this.#shared.set(this.#held);
    this.#space = this.#shared;
    for (let at = 0; at < chunk.length; ) {
      const part = chunk.subarray(at, at + this.#space.length - this.#length);
      this.#space.set(part, this.#length);
      at += part.length;
      this.#length += part.length;
      this.#breaker?.(this.#held);
      const firstEnd = this.#isInLongLine ? this.#held.indexOf(LINE_FEED) + 1 : 0;
      if (firstEnd > 0) {
        yield* this.#give(firstEnd, { isPiece: true });
        this.#isInLongLine = false;
      }
      const end = this.#held.lastIndexOf(LINE_FEED) + 1;
      if (end > 0) yield* this.#give(end);
      else if (this.#length === this.#space.length) {
        this.#reportOnce("long", `It has a line of more than ${this.#length} bytes, at byte ${this.#offset}.`);
        this.#isInLongLine = true;
        yield* this.#give(endOfPiece(this.#held), { isPiece: true });
      }
    }
  }

  /** Gives what is left at the end of the log. */
  *finish(): Generator<LogBlock> {
    if (this.#length > 0) yield* this.#give(this.#length, { isUnfinished: true, isPiece: this.#isInLongLine });
  }

  get #held(): Uint8Array {
    return this.#space.subarray(0, this.#length);
  }

  *#give(end: number, marks?: Pick<LogBlock, "isPiece" | "isUnfinished">): Generator<LogBlock> {
    const bytes = this.#space.subarray(0, end);
    const nul = bytes.indexOf(0);
    if (nul >= 0) this.#reportOnce("binary", `It has binary data at byte ${this.#offset + nul}.`);
    yield { bytes, offset: this.#offset, ...marks };
    this.#space.copyWithin(0, end, this.#length);
    this.#length -= end;
    this.#offset += end;
  }

  #reportOnce(kind: string, problem: string): void {
    if (!this.#reported.has(kind)) this.report(problem);
    this.#reported.add(kind);
  }
}

export interface BlockOptions extends Pick<CutterOptions, "space"> {
  report: Report;
  encoding?: string;
}

/** The blocks of an unpacked log. If the chunks fail, that is reported, and what came before is still given. */
export async function* cutBlocks(chunks: Chunks, options: BlockOptions): AsyncGenerator<LogBlock> {
  const { report, space } = options;
  const raw = await peek(untilFailure(chunks, report), HEAD_BYTES);
  const refusal = whyUnreadable(raw.head);
  if (refusal) {
    report(refusal);
    for await (const _ of raw.all) return;
  }
  const encoding = options.encoding ?? wideEncodingOf(raw.head);
  const { head, all } = encoding ? await peek(untilFailure(toUtf8(raw.all, encoding), report), HEAD_BYTES) : raw;
  const cutter = new BlockCutter(report, { breaker: breakerFor(head), space });
  for await (const chunk of all) yield* cutter.add(chunk);
  yield* cutter.finish();
}

const CAUSES: Record<string, string> = {
  ENOENT: "It does not exist.",
  EACCES: "You may not read it.",
  EPERM: "You may not read it.",
  Z_BUF_ERROR: "It is cut off: the gzip data ends too early.",
};

/** A failure to read, as a sentence about the file. */
export function problemOf(error: unknown): string {
  const { code = "", message = String(error) } = error as { code?: string; message?: string };
  const what = /^Z_/.test(code) ? "Its gzip data is damaged" : "It could not be read to its end";
  return CAUSES[code] ?? `${what}: ${message.replace(/\.$/, "")}.`;
}

async function* untilFailure(chunks: Chunks, report: Report): AsyncGenerator<Uint8Array> {
  try {
    yield* chunks;
  } catch (error) {
    report(problemOf(error));
  }
}

export interface LogLine {
  /** Without its line end. */
  text: string;
  offset: number;
  /** The offset of the next line. */
  end: number;
}

const utf8 = new TextDecoder();

/** The lines of a block, each with its place in the log. */
export function linesOf({ bytes, offset }: LogBlock): LogLine[] {
  const whole = utf8.decode(bytes);
  const texts = whole.split("\n");
  if (bytes.at(-1) === LINE_FEED) texts.pop();
  // Only if each byte became one character do lengths in the text tell offsets.
  const isSingleBytes = whole.length === bytes.length;
  let at = 0;
  return texts.map((text) => {
    const from = at;
    at = Math.min(bytes.length, isSingleBytes ? at + text.length + 1 : bytes.indexOf(LINE_FEED, at) + 1 || Infinity);
    return { text: text.endsWith("\r") ? text.slice(0, -1) : text, offset: offset + from, end: offset + at };
  });
}
