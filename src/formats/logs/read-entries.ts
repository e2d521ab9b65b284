// Every line of a log on this machine, with what its layout says.
import { stat } from "node:fs/promises";
import { type LogLine, linesOf } from "../../io/logs/blocks.ts";
import { type ReadOptions, readLog } from "../../io/logs/files.ts";
import { EntryReader, type LogEntry } from "./entries.ts";

export interface ReadLine extends LogLine {
  entry: LogEntry;
  /** It is the last line and has no line end, so it may still grow. */
  isUnfinished?: boolean;
}

/** Zeek's header is the seventh line. */
const HEAD_LINES = 10;

/** A reader for the log at `path`. If reading begins at a later offset, it has been shown the log's header. */
export async function entryReaderFor(path: string, { start = 0, encoding }: Partial<ReadOptions> = {}) {
  const stats = await stat(path).catch(() => undefined);
  const reader = new EntryReader(stats?.isFile() ? stats.mtimeMs : undefined);
  if (start === 0 || !stats?.isFile()) return reader;
  for await (const block of readLog(path, { encoding, report() {} })) {
    const head = linesOf({ ...block, bytes: block.bytes.subarray(0, Math.min(start, 64 * 1024)) });
    for (const { text } of head.slice(0, HEAD_LINES)) reader.read(text);
    break;
  }
  return reader;
}

/** The lines from `options.start` on, many at a time. A line that is too long is reported and left out. */
export async function* readEntries(path: string, options: ReadOptions): AsyncGenerator<ReadLine[]> {
  const reader = await entryReaderFor(path, options);
  for await (const block of readLog(path, options)) {
    if (block.isPiece) continue;
    const { isUnfinished } = block;
    yield linesOf(block).map(({ text, offset, end }) => ({
      text,
      offset,
      end,
      entry: reader.read(text),
      isUnfinished,
    }));
  }
}
