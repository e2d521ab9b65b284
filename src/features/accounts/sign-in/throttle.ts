// Slows the guessing of passwords without locking anyone out for more than a few seconds.

import { LRUCache } from "lru-cache";
import { MINUTE, type Millis, SECOND } from "../../../values/time.ts";

const FREE_FAILURES = { account: 5, address: 20 };
const [FIRST_GAP, LONGEST_GAP, LONGEST_WAIT] = [100, 2 * SECOND, 4 * SECOND];
const FORGOTTEN_AFTER = 15 * MINUTE;
/** Anyone can make up names and addresses, so the number that are remembered must be limited. */
export const MAX_REMEMBERED = 10_000;

interface Failures {
  failures: number;
  /** When the last attempt was allowed to start, which may be in the future. */
  lastTurn: Millis;
}

const gapAfter = (failures: number, free: number) =>
  failures < free ? 0 : Math.min(LONGEST_GAP, FIRST_GAP * 2 ** (failures - free));

export class SignInThrottle {
  readonly #accounts = new LRUCache<string, Failures>({ max: MAX_REMEMBERED });
  readonly #addresses = new LRUCache<string, Failures>({ max: MAX_REMEMBERED });

  /**
   * How long an attempt must wait for its turn, or undefined if too many wait already. It counts as
   * a failure until `forgive`, so that guesses sent all at once are spaced like any others.
   */
  admit(name: string, address: string, now: Millis): number | undefined {
    const recent = (history?: Failures) =>
      history && now - history.lastTurn < FORGOTTEN_AFTER ? history : { failures: 0, lastTurn: 0 };
    const [ofAccount, ofAddress] = [recent(this.#accounts.get(name)), recent(this.#addresses.get(address))];
    const turn = Math.max(now, ofAccount.lastTurn + gapAfter(ofAccount.failures, FREE_FAILURES.account));
    if (turn - now > LONGEST_WAIT) return undefined;
    this.#accounts.set(name, { failures: ofAccount.failures + 1, lastTurn: turn });
    this.#addresses.set(address, { failures: ofAddress.failures + 1, lastTurn: now });
    // Many people may share an address, so its failures delay them but never turn them away.
    return Math.max(turn - now, gapAfter(ofAddress.failures, FREE_FAILURES.address));
  }

  /** The attempt succeeded. Its address keeps its other failures: one good password must not cover for many guesses. */
  forgive(name: string, address: string): void {
    this.#accounts.delete(name);
    const history = this.#addresses.get(address);
    if (history) history.failures--;
  }
}
