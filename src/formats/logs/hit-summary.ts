// A hunt's hits by indicator, for people. Its size depends on the indicators that were hit, and not on the log.
import type { Hit } from "./hunt.ts";

/** More clients than this are not told apart. */
const MOST_CLIENTS = 1000;
const MOST_KEPT_CLIENTS = 200_000;

export interface IndicatorHits {
  /** The first of them, which also tells the indicator, its sources and its groups. */
  first: Hit;
  count: number;
  /** To the second, since the times are compared as text. */
  firstTime?: string;
  lastTime?: string;
  clients: Set<string>;
  /** There were further clients, which were not kept. */
  hasMoreClients?: boolean;
}

/** An indicator that nobody rated may be anything, so it ranks in the middle. */
const UNRATED = 2.5;

export class HitSummary {
  readonly #byIndicator = new Map<number, IndicatorHits>();
  #clients = 0;

  add(hits: readonly Hit[]): void {
    for (const hit of hits) {
      const row: IndicatorHits = this.#byIndicator.get(hit.indicator.id) ?? {
        first: hit,
        count: 0,
        clients: new Set(),
      };
      this.#byIndicator.set(hit.indicator.id, row);
      row.count++;
      const { time, client } = hit;
      if (time && !(row.firstTime && row.firstTime <= time)) row.firstTime = time;
      if (time && !(row.lastTime && row.lastTime >= time)) row.lastTime = time;
      if (!client || row.clients.has(client)) continue;
      if (row.clients.size >= (this.#clients < MOST_KEPT_CLIENTS ? MOST_CLIENTS : 1)) row.hasMoreClients = true;
      else {
        // A copy, since a slice would keep its whole line in memory.
        row.clients.add([...client].join(""));
        this.#clients++;
      }
    }
  }

  /** The highest rating first, then the highest confidence, the most clients and the most hits. */
  worstFirst(): IndicatorHits[] {
    return [...this.#byIndicator.values()].sort(
      (one, other) =>
        (other.first.rating ?? UNRATED) - (one.first.rating ?? UNRATED) ||
        (other.first.confidence ?? 0) - (one.first.confidence ?? 0) ||
        other.clients.size - one.clients.size ||
        other.count - one.count,
    );
  }
}
