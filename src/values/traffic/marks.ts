// Tells which lines of a log have been sent before, by their content alone. A mark is a place in the log with a digest of
// all that comes before it. The server keeps the marks of each upload, so it makes no difference what the file is
// called, whether it has been packed since, or which machine sends it.
import { createHash, type Hash } from "node:crypto";

export interface Lines {
  bytes: Uint8Array;
  /** Where they start in the log. */
  offset: number;
  /** They are part of one very long line. */
  isPiece?: boolean;
}

/** What lies before `from`, a place in the log, has been counted. That place may be inside a line that has grown. */
export type Compared<Block> = Block & { from: number };

/** `part` counts the earlier uploads from logs with this head. */
export interface LogPart {
  head: string;
  part: number;
  marks: string;
}

type Mark = [at: number, digest: string];

const START: Mark = [0, ""];
const [LINE_FEED, HEAD_BYTES, HEAD_LINE] = [10, 64 * 1024, 1024];

/** The next mark is at the first line end after this gap. The limit is also how much must be held to compare. */
const gapAfter = (at: number) => Math.max(1, Math.min(Math.floor(at / 8), 4 * 1024 * 1024));

const digestOf = (hash: Hash) => hash.copy().digest("base64url").slice(0, 16);
const endOf = ({ bytes, offset }: Lines) => offset + bytes.length;

/** Many logs start with the same comments, so the head runs to the first line that is none. */
function headOf(blocks: readonly Lines[], isAll: boolean): string | undefined {
  const start = Buffer.concat(blocks.map(({ bytes }) => bytes.subarray(0, HEAD_BYTES))).toString(
    "latin1",
    0,
    HEAD_BYTES,
  );
  const line = /^[^#\r\n][^\r\n]*/m.exec(start);
  if (!line && !isAll && start.length < HEAD_BYTES) return undefined;
  const head = line ? start.slice(0, line.index + Math.min(line[0].length, HEAD_LINE)) : start;
  return digestOf(createHash("sha256").update(head, "latin1"));
}

export class MarkedLog {
  #head?: string;
  #part = 0;
  /** By a mark's digest, the known marks that follow it. Logs that start alike part ways here. */
  readonly #successors = new Map<string, Mark[]>();
  #hash = createHash("sha256");
  #hashed = 0;
  /** Where the log stops agreeing with what was sent. */
  #newFrom?: number;
  /** The last mark that the server has, and then those that it has yet to be sent. */
  #marks: Mark[] = [START];

  /** `marksOf` gives the marks of each earlier upload from the logs with this head. */
  constructor(private readonly marksOf: (head: string) => Promise<string[]>) {}

  get #last(): Mark {
    return this.#marks.at(-1) ?? START;
  }

  get #next(): Mark[] {
    return this.#successors.get(this.#last[1]) ?? [];
  }

  async #learnMarks(head: string): Promise<void> {
    const parts = await this.marksOf(head);
    [this.#head, this.#part] = [head, parts.length];
    for (const marks of parts.map((text) => JSON.parse(text) as Mark[])) {
      for (const [index, mark] of marks.slice(1).entries()) {
        const [, before] = marks[index] as Mark;
        this.#successors.set(before, [...(this.#successors.get(before) ?? []), mark]);
      }
    }
  }

  /** Goes on to the furthest of the next marks that the held lines agree with. */
  #agree(held: readonly Lines[]): boolean {
    const [hash, from] = [this.#hash.copy(), this.#hashed];
    let at = from;
    for (const mark of this.#next.toSorted(([one], [other]) => one - other)) {
      if (mark[0] > endOf(held.at(-1) as Lines)) break;
      for (const { bytes, offset } of held)
        hash.update(bytes.subarray(Math.max(0, at - offset), Math.max(0, mark[0] - offset)));
      at = mark[0];
      if (digestOf(hash) === mark[1]) [this.#hash, this.#hashed, this.#marks] = [hash.copy(), at, [mark]];
    }
    return this.#hashed > from;
  }

  /**
   * Whether a log that ends between two known marks is an earlier copy. Its last lines cannot be compared, but the
   * eight ninths before them are the same.
   */
  #endsAsCopy(held: readonly Lines[]): boolean {
    const last = held.at(-1) as Lines;
    if (!this.#next.some(([at]) => at > endOf(last))) return false;
    const wholeLines = last.offset + last.bytes.lastIndexOf(LINE_FEED) + 1;
    return (wholeLines > this.#hashed ? wholeLines : endOf(last)) - this.#hashed < gapAfter(this.#hashed);
  }

  #markNew({ bytes, offset, isPiece }: Lines): void {
    for (;;) {
      const due = this.#last[0] + gapAfter(this.#last[0]) - offset;
      const lineEnd = due <= bytes.length ? bytes.indexOf(LINE_FEED, Math.max(0, due - 1)) + 1 : 0;
      const end = lineEnd || bytes.length;
      this.#hash.update(bytes.subarray(this.#hashed - offset, end));
      this.#hashed = offset + end;
      if (!lineEnd && !(isPiece && due <= bytes.length)) return;
      this.#marks.push([this.#hashed, digestOf(this.#hash)]);
    }
  }

  /** Gives up the held blocks of which it is now known whether they are new. `isAll` says that the log has ended. */
  *#release<Block extends Lines>(held: Block[], isAll: boolean): Generator<Compared<Block>> {
    while (this.#newFrom === undefined && held.length > 0) {
      if (!isAll && this.#next.some(([at]) => at > endOf(held.at(-1) as Block))) return;
      const agrees = this.#agree(held);
      while (held[0] && endOf(held[0]) <= this.#hashed) yield { ...(held.shift() as Block), from: this.#hashed };
      if (agrees || held.length === 0) continue;
      if (this.#endsAsCopy(held)) for (const block of held.splice(0)) yield { ...block, from: endOf(block) };
      else this.#newFrom = this.#hashed;
    }
    for (const block of held.splice(0)) {
      this.#markNew(block);
      yield { ...block, from: this.#newFrom ?? 0 };
    }
  }

  /** Gives every block again, with the place from which the log is new. It copies the blocks that it must hold. */
  async *compare<Block extends Lines>(blocks: AsyncIterable<Block>): AsyncGenerator<Compared<Block>> {
    const held: Block[] = [];
    const knowsHead = async (isAll: boolean) => {
      const head = this.#head ? undefined : headOf(held, isAll);
      if (head) await this.#learnMarks(head);
      return this.#head !== undefined;
    };
    for await (const block of blocks) {
      held.push(this.#newFrom === undefined ? { ...block, bytes: Buffer.from(block.bytes) } : block);
      if (await knowsHead(false)) yield* this.#release(held, false);
    }
    if (held.length > 0 && (await knowsHead(true))) yield* this.#release(held, true);
  }

  /** Send what has been counted before the marks grow long. */
  get isFull(): boolean {
    return this.#marks.length > 500;
  }

  /** The marks of the new blocks that have been given since the last call. Send them with the sum of those blocks. */
  takeMarks(): LogPart | undefined {
    if (this.#hashed > this.#last[0]) this.#marks.push([this.#hashed, digestOf(this.#hash)]);
    if (this.#marks.length < 2 || this.#head === undefined) return undefined;
    const marks = JSON.stringify(this.#marks);
    this.#marks = [this.#last];
    return { head: this.#head, part: this.#part++, marks };
  }
}

/** Whether this is the text of an upload's marks, so that no upload can spoil the marks of others. */
export function areMarks(text: string): boolean {
  return (
    text.length <= 65_536 && /^\[\[(0|[1-9]\d{0,14}),"[\w-]{0,16}"\](,\[[1-9]\d{0,14},"[\w-]{16}"\])+\]$/.test(text)
  );
}
