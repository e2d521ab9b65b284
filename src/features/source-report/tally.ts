// Adds up the source report. It touches no database.
import type { Share } from "../../core/query/index.ts";
import { fold } from "../../values/text.ts";
import { HOUR, type Millis } from "../../values/time.ts";
import type { SourceScore } from "./schema.ts";

const MOST_OVERLAPS = 50;

type Counts = Omit<SourceScore, "first" | "medianLeadHours" | "overlaps">;

interface Source {
  counts: Counts;
  /** For each value that it had first, how long it took until the next source had it. */
  leads: Millis[];
  overlaps: Map<Source, number>;
}

export interface Judged {
  shares: readonly Share[];
  hits: number;
  isFalsePositive: boolean;
  isWarningListed: boolean;
}

function medianHours(spans: readonly Millis[]): number | null {
  if (spans.length === 0) return null;
  const sorted = Float64Array.from(spans).sort();
  const median = ((sorted[(sorted.length - 1) >> 1] ?? 0) + (sorted[sorted.length >> 1] ?? 0)) / 2;
  return Math.round((100 * median) / HOUR) / 100;
}

const byName = (one: { name: string }, other: { name: string }) => (fold(one.name) < fold(other.name) ? -1 : 1);

export class Tally {
  readonly #byId = new Map<number, Source>();
  readonly #byName = new Map<string, Source>();

  /** The ids of those sources that have no name here yet. */
  unnamed(ids: Iterable<number>): number[] {
    return [...new Set(ids)].filter((id) => !this.#byId.has(id)).sort((one, other) => one - other);
  }

  /** A source must be named before its claims are added. */
  name(id: number, name: string): void {
    const counts = {
      name,
      ...{ live: 0, unique: 0, hits: 0, uniqueHits: 0, valuesHit: 0, falsePositives: 0, warningListed: 0 },
    };
    const source = this.#byName.get(fold(name)) ?? { counts, leads: [], overlaps: new Map() };
    this.#byName.set(fold(name), source);
    this.#byId.set(id, source);
  }

  /** The distinct sources of the claims, each with the earliest time that it gives. */
  #sourcesOf(shares: readonly Share[]): Map<Source, Millis> {
    const times = new Map<Source, Millis>();
    for (const { sourceId, firstSeen } of shares) {
      const source = this.#byId.get(sourceId) as Source;
      times.set(source, Math.min(firstSeen, times.get(source) ?? firstSeen));
    }
    return times;
  }

  /** Adds `count` indicators that all have these claims. */
  add(shares: readonly Share[], count: number): void {
    const live = [...this.#sourcesOf(shares.filter(({ live }) => live)).keys()];
    for (const { counts, overlaps } of live) {
      counts.live += count;
      if (live.length === 1) counts.unique += count;
      for (const other of live) if (other.counts !== counts) overlaps.set(other, (overlaps.get(other) ?? 0) + count);
    }
    const accusers = [...this.#sourcesOf(shares.filter(({ accuses }) => accuses))];
    const [first, second] = accusers.sort(([, one], [, other]) => one - other);
    if (!first || !second || first[1] === second[1]) return;
    for (let each = 0; each < count; each++) first[0].leads.push(second[1] - first[1]);
  }

  /** A source that calls a value benign, or only mentions it, gets neither the credit nor the blame. */
  addJudged({ shares, hits, isFalsePositive, isWarningListed }: Judged): void {
    const accusing = shares.filter(({ accuses }) => accuses);
    const [all, live] = [this.#sourcesOf(accusing), this.#sourcesOf(accusing.filter(({ live }) => live))];
    for (const source of all.keys()) {
      const { counts } = source;
      counts.hits += hits;
      if (all.size === 1) counts.uniqueHits += hits;
      if (hits > 0) counts.valuesHit++;
      if (isFalsePositive) counts.falsePositives++;
      if (isWarningListed && live.has(source)) counts.warningListed++;
    }
  }

  /** The largest source first. */
  get scores(): SourceScore[] {
    const scores = [...this.#byName.values()].map(({ counts, leads, overlaps }) => ({
      ...counts,
      first: leads.length,
      medianLeadHours: medianHours(leads),
      overlaps: [...overlaps]
        .map(([other, count]) => ({ name: other.counts.name, count }))
        .sort((one, other) => other.count - one.count || byName(one, other))
        .slice(0, MOST_OVERLAPS),
    }));
    return scores.sort((one, other) => other.live - one.live || byName(one, other));
  }
}
