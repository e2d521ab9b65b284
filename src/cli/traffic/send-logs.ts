// Sums what is new in some logs, and uploads the sums. The lines themselves stay on this machine.
import { randomUUID } from "node:crypto";
import { stat } from "node:fs/promises";
import { ApiError, type Client, TrafficSum } from "../../client/index.ts";
import { EntryReader } from "../../formats/logs/entries.ts";
import { LINE_FEED, type LogBlock, linesOf } from "../../io/logs/blocks.ts";
import { type LogFile, type LogProblem, readLog } from "../../io/logs/files.ts";
import { DistinctCount } from "../../values/traffic/distinct.ts";
import { type Compared, MarkedLog } from "../../values/traffic/marks.ts";

export interface Sending {
  client: Client;
  owner?: string;
  encoding?: string;
  onProblem(problem: LogProblem): void;
  /** Is told how many more bytes were read from the disk. */
  onRead(bytes: number): void;
}

const noLines = () => ({
  /** Those that had not been sent before. */
  lines: 0,
  repeatedLines: 0,
  /** New lines of no known layout, from which nothing was taken. */
  unknownLines: 0,
  /** The values that were left out, since they were last contacted before the memory begins. */
  tooOld: 0,
});
type Counts = ReturnType<typeof noLines>;

/** Two senders of one log take turns in this way: the slower one is refused, and reads the log again. */
const MOST_TRIES = 5;

function countLineFeeds(bytes: Uint8Array): number {
  let count = 0;
  for (let at = bytes.indexOf(LINE_FEED); at >= 0; at = bytes.indexOf(LINE_FEED, at + 1)) count++;
  return count;
}

/** A line with no time of its own gets the file's. */
async function entryReaderFor(path: string): Promise<EntryReader> {
  const stats = await stat(path).catch(() => undefined);
  return new EntryReader(stats?.isFile() ? stats.mtimeMs : undefined);
}

/** The lines of one log since its last upload. */
class Tally {
  readonly sum = new TrafficSum();
  readonly counts = noLines();

  constructor(readonly reader: EntryReader) {}

  take(block: Compared<LogBlock>): void {
    const [{ bytes, offset, from }, { reader, counts, sum }] = [block, this];
    // Lines that were sent are read only for a header, which is at the start or else a comment.
    if (from >= offset + bytes.length && offset > 0 && !bytes.includes(0x23)) {
      counts.repeatedLines += countLineFeeds(bytes) + Number(bytes.at(-1) !== LINE_FEED);
      return;
    }
    for (const [index, line] of linesOf(block).entries()) {
      if (line.end <= from) {
        if (line.text[0] === "#" || (offset === 0 && index < 10)) reader.read(line.text);
        counts.repeatedLines++;
        continue;
      }
      // The start of a line that was still being written has been counted.
      const start = line.offset < from ? Buffer.from(bytes.subarray(line.offset - offset, from - offset)) : undefined;
      const counted = start && reader.read(start.toString().replace(/\r$/, "")).contacted;
      const { layout, contacted, client, time = reader.now ?? Date.now() } = reader.read(line.text);
      for (const value of contacted) if (!counted?.includes(value)) sum.add(value, time, client);
      counts[counted?.length ? "repeatedLines" : "lines"]++;
      if (!layout && line.text && line.text[0] !== "#") counts.unknownLines++;
    }
  }
}

export class LogSender {
  readonly counts = noLines();
  readonly #values = new DistinctCount();
  readonly #run = randomUUID();

  constructor(private readonly sending: Sending) {}

  /** The different hosts and addresses in the new lines. */
  get values(): number {
    return this.#values.count;
  }

  async #upload({ sum, counts }: Tally, log: MarkedLog, isLast: boolean): Promise<void> {
    const { client, owner } = this.sending;
    // Lines that gave nothing need no marks, and a later release that knows their layout can still read them.
    if (!sum.isEmpty || !isLast) {
      counts.tooOld = (await client.traffic.add(sum, { run: this.#run, log: log.takeMarks() }, owner)).tooOld;
    }
    for (const value of sum.values) this.#values.add(value);
    for (const name of Object.keys(counts) as (keyof Counts)[]) this.counts[name] += counts[name];
  }

  async #sendOnce(path: string): Promise<void> {
    const { client, owner, encoding, onProblem, onRead } = this.sending;
    const [log, reader] = [new MarkedLog((head) => client.traffic.marks(head, owner)), await entryReaderFor(path)];
    let isDamaged = false;
    function report(problem: string): void {
      isDamaged = true;
      onProblem({ file: path, problem });
    }
    // The last line of a file that is cut off may hold half a name.
    async function* blocks() {
      for await (const block of readLog(path, { encoding, report, onRead })) {
        if (!block.isUnfinished || !isDamaged) yield block;
      }
    }
    let [tally, uploading] = [new Tally(reader), Promise.resolve()];
    for await (const block of log.compare(blocks())) {
      if (!block.isPiece) tally.take(block);
      if (!tally.sum.isFull && !log.isFull) continue;
      // The next sum is made while the server stores this one. A failure is thrown when that is awaited.
      await uploading;
      uploading = this.#upload(tally, log, false);
      uploading.catch(() => {});
      tally = new Tally(reader);
    }
    await uploading;
    await this.#upload(tally, log, true);
  }

  async send({ path, size }: LogFile): Promise<void> {
    for (let tries = 1; ; tries++) {
      try {
        return await this.#sendOnce(path);
      } catch (error) {
        const canReadAgain = size !== undefined && tries < MOST_TRIES;
        if (!(error instanceof ApiError && error.status === 409 && canReadAgain)) throw error;
      }
    }
  }
}
