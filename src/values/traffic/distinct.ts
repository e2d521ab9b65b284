import { depthOf } from "./contacts.ts";

const MOST_KEPT = 200_000;

/** Counts different texts in bounded memory. Past 200,000 it counts a sample of them, and is off by about 0.3%. */
export class DistinctCount {
  readonly #kept = new Set<string>();
  #halvings = 0;

  add(text: string): void {
    if (depthOf(text) >= this.#halvings) this.#kept.add(text);
    if (this.#kept.size <= MOST_KEPT) return;
    this.#halvings++;
    for (const kept of this.#kept) if (depthOf(kept) < this.#halvings) this.#kept.delete(kept);
  }

  get count(): number {
    return this.#kept.size * 2 ** this.#halvings;
  }
}
