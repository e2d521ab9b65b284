// Counts each key's requests. A key may use a minute's allowance at once, and earns it back evenly.
import { MINUTE, SECOND } from "../../values/time.ts";

export class RequestRates {
  /** When each key will have its whole allowance again. */
  readonly #fullAt = new Map<number, number>();

  /** Counts a request and gives 0, or gives the seconds to wait. The clock is one that never steps back. */
  take(key: number, perMinute: number, now = performance.now()): number {
    const fullAt = Math.max(this.#fullAt.get(key) ?? now, now) + MINUTE / perMinute;
    // A fraction of a millisecond is only the rounding in that sum.
    const early = fullAt - now - MINUTE;
    if (early > 1 / perMinute) return Math.ceil(early / SECOND);
    this.#fullAt.set(key, fullAt);
    return 0;
  }
}
