// From candidates to hits. The server says which indicators each candidate matches, so a collision is never a hit.
import type { Verdict } from "../verdicts.ts";
import type { Candidate } from "./sieve.ts";
import { inRequests } from "./values-in-text.ts";

export const VIAS = ["exact", "host", "parentDomain", "cidr"] as const;
export const SUPPRESSIONS = ["verdict", "excluded", "warningList"] as const;

export interface HitIndicator {
  id: number;
  type: string;
  summary: string;
  ownerName: string;
}

/** What the server answers for each indicator that a value matches. */
export interface ConfirmedMatch {
  via: (typeof VIAS)[number];
  indicator: HitIndicator;
  verdict: Verdict;
  rating?: number;
  confidence?: number;
  /** The names of the sources that give it. */
  sources: string[];
  /** The names of the actors, malware and reports behind it. */
  groups: string[];
  /** Why a match is not a hit. */
  suppressed?: (typeof SUPPRESSIONS)[number];
}

/** The matches of each value, in order. */
export type Confirm = (values: string[]) => Promise<ConfirmedMatch[][]>;

export interface LineMatch extends ConfirmedMatch {
  /** As the line has it, once its escapes are undone. */
  value: string;
}

export const VALUES_AT_ONCE = 1000;
const [MOST_VALUES, MOST_ANSWERS] = [200_000, 10_000];

const rankOf = ({ via, suppressed }: ConfirmedMatch) => VIAS.indexOf(via) + (suppressed ? VIAS.length : 0);

/** Asks about each value once, however many lines have it. */
export class Confirmer {
  readonly #known = new Map<string, ConfirmedMatch[]>();
  /** By their JSON. All the addresses in a block share one answer, and so do all the names below a domain. */
  readonly #answers = new Map<string, ConfirmedMatch[]>();
  /** Of the values that are known, in characters. */
  #length = 0;

  constructor(readonly confirm: Confirm) {}

  forget(): void {
    this.#known.clear();
    this.#answers.clear();
    this.#length = 0;
  }

  /** For each line's candidates, one match for each indicator: the closest. */
  async matchesOf(lines: readonly (readonly Candidate[])[]): Promise<LineMatch[][]> {
    if (this.#known.size > MOST_VALUES || this.#length > 30 * MOST_VALUES || this.#answers.size > MOST_ANSWERS)
      this.forget();
    const unknown = new Set<string>();
    for (const line of lines) for (const { value } of line) if (!this.#known.has(value)) unknown.add(value);
    for (const batch of inRequests(unknown, VALUES_AT_ONCE)) await this.#ask(batch);
    return lines.map((line) => this.#closest(line));
  }

  /** As `matchesOf` for one line, or undefined if the server would have to be asked. */
  knownMatches(candidates: readonly Candidate[]): LineMatch[] | undefined {
    return candidates.every(({ value }) => this.#known.has(value)) ? this.#closest(candidates) : undefined;
  }

  async #ask(values: string[]): Promise<void> {
    const answers = await this.confirm(values);
    for (const [place, value] of values.entries()) {
      const json = JSON.stringify(answers[place] ?? []);
      const answer = this.#answers.get(json) ?? answers[place] ?? [];
      this.#answers.set(json, answer);
      this.#known.set(value, answer);
      this.#length += value.length;
    }
  }

  #closest(candidates: readonly Candidate[]): LineMatch[] {
    const closest: LineMatch[] = [];
    for (const { value, within } of candidates) {
      for (const found of this.#known.get(value) ?? []) {
        const { indicator, verdict, rating, confidence, sources, groups, suppressed } = found;
        const via = within && found.via === "exact" ? "host" : found.via;
        const match = {
          value: within ?? value,
          via,
          indicator,
          verdict,
          rating,
          confidence,
          sources,
          groups,
          suppressed,
        };
        const earlier = closest.findIndex((other) => other.indicator.id === indicator.id);
        if (earlier < 0) closest.push(match);
        else if (rankOf(match) < rankOf(closest[earlier] ?? match)) closest[earlier] = match;
      }
    }
    return closest;
  }
}
