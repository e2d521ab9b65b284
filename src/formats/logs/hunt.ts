// A hunt, from sifted blocks to hits with their time and client. The command line and the console share it.
import { type LogBlock, linesOf } from "../../io/logs/blocks.ts";
import { textOf } from "../../values/scanning/characters.ts";
import { type Confirm, Confirmer, type LineMatch } from "../../values/scanning/hits.ts";
import type { HuntIndex } from "../../values/scanning/hunt-index.ts";
import { keysOfUrl, WHOLE } from "../../values/scanning/keys.ts";
import type { Candidate, Sifted, SiftedLine } from "../../values/scanning/sieve.ts";
import { formatTime, type Millis } from "../../values/time.ts";
import { EntryReader, HEADER_LINES, isEventField, type LogEntry, TELLS_OF_EVENT } from "./entries.ts";
import { isAddressPlace, placeIn } from "./places.ts";

export interface Hit extends Omit<LineMatch, "suppressed" | "verdict"> {
  file: string;
  /** From 1. */
  line: number;
  /** Where the line starts in the log, counted after unpacking. */
  offset: number;
  time?: string;
  client?: string;
}

/** The line of a hit, for whoever must know it again. `text` is at most its first few thousand bytes. */
export interface HitLine {
  log: HuntedLog;
  text: string;
  isUnfinished?: boolean;
}

export interface HuntTotals {
  bytes: number;
  lines: number;
  hitCount: number;
  /** The matches that are on a warning list, excluded or not malicious. */
  suppressed: number;
}

/** An event that Windows spread over many lines is no longer than this. */
const EVENT_BYTES = 4096;
const RETURN = 13;

/** How far one log has been read. */
export class HuntedLog {
  readonly reader: EntryReader;
  lineFeeds = 0;
  /** The end of the block before. */
  tail = "";
  /** The indicators already reported for a line that comes in pieces. */
  pieces = { line: 0, ids: new Set<number>() };

  /** `modifiedAt` settles the year of a time that has none. */
  constructor(
    public file: string,
    modifiedAt?: Millis,
  ) {
    this.reader = new EntryReader(modifiedAt);
  }
}

interface Waiting {
  log: HuntedLog;
  line: number;
  offset: number;
  entry?: LogEntry;
  candidates: Candidate[];
  hitLine: HitLine;
}

/** The server is asked about the candidates of this many lines at once. More would outlive the young heap, and fill the old. */
const MOST_WAITING = 500;

const isOnAddress = (url: string) => isAddressPlace(placeIn(url) ?? "");

export class Hunt {
  readonly totals: HuntTotals = { bytes: 0, lines: 0, hitCount: 0, suppressed: 0 };
  readonly confirmer: Confirmer;
  #waiting: Waiting[] = [];

  constructor(
    public index: HuntIndex,
    confirm: Confirm,
    readonly onHits: (hits: Hit[], lines: HitLine[]) => void | Promise<void>,
  ) {
    this.confirmer = new Confirmer(confirm);
  }

  /** Takes a log's next block, with what the sieve kept of it. */
  async take(log: HuntedLog, block: LogBlock, { lineFeeds, lines }: Sifted): Promise<void> {
    const { bytes, offset, isPiece, isUnfinished } = block;
    if (log.lineFeeds < HEADER_LINES && !isPiece) {
      const head = linesOf({ offset, bytes: bytes.subarray(0, 64 * 1024) });
      for (const { text } of head.slice(0, HEADER_LINES - log.lineFeeds)) log.reader.read(text);
    }
    for (const line of lines) {
      // One careless value in a feed can make a candidate of every line, so such a line is not even parsed.
      const isPlain = !isPiece && !line.splitUrls && line.candidates.length > 0;
      const known = isPlain ? this.confirmer.knownMatches(line.candidates) : undefined;
      if (known?.every(({ suppressed }) => suppressed)) {
        this.totals.suppressed += known.length;
        continue;
      }
      const entry = isPiece ? undefined : entryOf(log, bytes, line);
      const candidates = line.splitUrls
        ? [...line.candidates, ...this.#wholeUrls(line.splitUrls, entry)]
        : line.candidates;
      if (candidates.length === 0) continue;
      const text = textOf(bytes, line.start, Math.min(line.end, line.start + EVENT_BYTES)).replace(/\r$/, "");
      const [number, hitLine] = [log.lineFeeds + line.index + 1, { log, text, isUnfinished }];
      this.#waiting.push({ log, line: number, offset: offset + line.start, entry, candidates, hitLine });
      if (this.#waiting.length >= MOST_WAITING) await this.flush();
    }
    log.lineFeeds += lineFeeds;
    log.tail = (log.tail + textOf(bytes, Math.max(0, bytes.length - EVENT_BYTES), bytes.length)).slice(-EVENT_BYTES);
    this.totals.bytes += bytes.length;
    this.totals.lines += lineFeeds + (isUnfinished ? 1 : 0);
  }

  /** A known layout says which host a path belongs to, and adds the port and the query. Otherwise any pair may be it. */
  #wholeUrls(splitUrls: string[], entry?: LogEntry): Candidate[] {
    // A URL on the server's address may only mean that the name is in a field which the layout does not know.
    const others = entry?.url && isOnAddress(entry.url) ? splitUrls.filter((url) => !isOnAddress(url)) : [];
    const urls = entry?.url ? [entry.url, ...others] : splitUrls;
    return urls.filter((url) => this.index.rolesOf(keysOfUrl(url).whole) & WHOLE).map((value) => ({ value }));
  }

  /** Confirms the candidates so far, and hands on their hits. */
  async flush(): Promise<void> {
    const waiting = this.#waiting;
    this.#waiting = [];
    const matches = await this.confirmer.matchesOf(waiting.map(({ candidates }) => candidates));
    const [hits, lines]: [Hit[], HitLine[]] = [[], []];
    for (const [place, { log, line, offset, entry, hitLine }] of waiting.entries()) {
      if (!entry && log.pieces.line !== line) log.pieces = { line, ids: new Set() };
      const time = entry?.time === undefined ? undefined : formatTime(entry.time);
      for (const { suppressed, value, via, indicator, rating, confidence, sources, groups } of matches[place] ?? []) {
        if (!entry && log.pieces.ids.has(indicator.id)) continue;
        if (!entry) log.pieces.ids.add(indicator.id);
        const { file } = log;
        if (!suppressed) lines.push(hitLine);
        if (suppressed) this.totals.suppressed++;
        else
          hits.push({
            file,
            line,
            offset,
            time,
            client: entry?.client,
            value,
            via,
            indicator,
            rating,
            confidence,
            sources,
            groups,
          });
      }
    }
    this.totals.hitCount += hits.length;
    if (hits.length > 0) await this.onHits(hits, lines);
  }
}

function entryOf({ reader, tail }: HuntedLog, bytes: Uint8Array, { start, end }: SiftedLine): LogEntry {
  const text = textOf(bytes, start, bytes[end - 1] === RETURN ? end - 1 : end);
  if (isEventField(text)) {
    const earlier = (start < EVENT_BYTES ? tail : "") + textOf(bytes, Math.max(0, start - EVENT_BYTES), start);
    reader.endEvent();
    for (const line of earlier.split("\n")) if (TELLS_OF_EVENT.test(line) && isEventField(line)) reader.read(line);
  }
  return reader.read(text);
}
