// Keeps a hunt's hits as observations. The server is sent a digest of each line, and never the line.
import { LRUCache } from "lru-cache";
import type { HitsRecorded, HitToRecord } from "../../client/index.ts";
import type { Hit, HitLine } from "../../formats/logs/hunt.ts";
import { digestOfJson } from "../../values/digest.ts";
import { counted } from "../../values/text.ts";

const HITS_AT_ONCE = 2500;

const digestOf = (...parts: unknown[]) => digestOfJson(parts);

export class Recorder {
  readonly totals: HitsRecorded = { recorded: 0, repeated: 0, refused: 0 };
  /** How often each line has come in its log. Lines that are alike have the same time, and so stand close together. */
  readonly #repeats = new LRUCache<string, number>({ max: 50_000 });
  readonly #logNumbers = new WeakMap<object, number>();
  #logs = 0;

  constructor(private readonly send: (hits: HitToRecord[]) => Promise<HitsRecorded>) {}

  /** A line is known by its text, and by how many like it came before, so the file's name and packing make no difference. */
  #toRecord({ indicator, value, offset, time, client }: Hit, { log, text, isUnfinished }: HitLine): HitToRecord {
    if (!this.#logNumbers.has(log)) this.#logNumbers.set(log, ++this.#logs);
    const key = digestOf(this.#logNumbers.get(log), text, indicator.id);
    const count = (this.#repeats.get(key) ?? 0) + 1;
    this.#repeats.set(key, count);
    // A line that is still being written is known by its place and its start, which it keeps as it grows.
    const start = digestOf(offset, text.slice(0, Math.max(0, text.indexOf(value)) + value.length), time);
    const marks = isUnfinished
      ? { line: start, sameAs: digestOf(text, count) }
      : { line: digestOf(text, count), sameAs: start };
    return { indicatorId: indicator.id, ownerName: indicator.ownerName, ...marks, time, client };
  }

  async record(hits: readonly Hit[], lines: readonly HitLine[]): Promise<void> {
    const all = hits.map((hit, index) => this.#toRecord(hit, lines[index] as HitLine));
    while (all.length > 0) {
      const { recorded, repeated, refused } = await this.send(all.splice(0, HITS_AT_ONCE));
      this.totals.recorded += recorded;
      this.totals.repeated += repeated;
      this.totals.refused += refused;
    }
  }

  get text(): string {
    const { recorded, repeated, refused } = this.totals;
    return [
      `Recorded ${counted(recorded, "observation")}.`,
      repeated > 0 && `Left out ${counted(repeated, "hit")} that had been recorded before.`,
      refused > 0 &&
        `Could not record ${counted(refused, "hit")}, since that needs the role editor in the indicator's owner.`,
    ]
      .filter(Boolean)
      .join(" ");
  }
}
