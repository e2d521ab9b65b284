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
const MOST_REMEMBERED = 20_000;

const rankOf = ({ via, suppressed }: ConfirmedMatch) => VIAS.indexOf(via) + (suppressed ? VIAS.length : 0);

/** Asks about each value once, however many lines have it. */
export class Confirmer {
  readonly #known = new Map<string, ConfirmedMatch[]>();

  constructor(readonly confirm: Confirm) {}

  forget(): void {
    this.#known.clear();
  }

  /** For each line's candidates, one match for each indicator: the closest. */
  async matchesOf(lines: readonly (readonly Candidate[])[]): Promise<LineMatch[][]> {
    if (this.#known.size > MOST_REMEMBERED) this.forget();
    const unknown = new Set<string>();
    for (const line of lines) for (const { value } of line) if (!this.#known.has(value)) unknown.add(value);
    for (const batch of inRequests(unknown, VALUES_AT_ONCE)) await this.#ask(batch);
    return lines.map((line) => this.#closest(line));
  }

  async #ask(values: string[]): Promise<void> {
    const answers = await this.confirm(values);
    for (const [place, value] of values.entries()) this.#known.set(value, answers[place] ?? []);
  }

  #closest(candidates: readonly Candidate[]): LineMatch[] {
    const byIndicator = new Map<number, LineMatch>();
    for (const { value, within } of candidates) {
      for (const found of this.#known.get(value) ?? []) {
        const match = { ...found, value: within ?? value, via: within && found.via === "exact" ? "host" : found.via };
        const earlier = byIndicator.get(found.indicator.id);
        if (!earlier || rankOf(match) < rankOf(earlier)) byIndicator.set(found.indicator.id, match);
      }
    }
    return [...byIndicator.values()];
  }
}
