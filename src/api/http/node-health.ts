// The health of this node, as /healthz and the metrics give it.
import { setTimeout as sleep } from "node:timers/promises";
import type { JobRunner } from "../../core/jobs/index.ts";
import type { Store } from "../../core/storage/index.ts";
import { OUTAGE_WORDS, type Outage } from "../../db/outage.ts";
import { findWarnings, type Warning } from "../../features/health/index.ts";
import { MINUTE, SECOND } from "../../values/time.ts";

/** Anyone may ask without signing in, so the warnings are worked out at most this often. */
const FRESH_FOR = SECOND;
const PATIENCE = 2 * SECOND;
const STUCK_AFTER = 2 * MINUTE;

export interface HealthReport {
  outage?: Outage;
  /** Why this node should be restarted or passed over, if it should. */
  failure?: string;
  /** Undefined if the database did not answer in time. */
  warnings?: Warning[];
}

export class NodeHealth {
  #last?: { warnings: Promise<Warning[]>; isFull: boolean; freshUntil: number };

  constructor(
    private readonly store: Store,
    private readonly runner: Pick<JobRunner, "stuckFor">,
  ) {}

  async report(): Promise<HealthReport> {
    const outage = await this.store.health.outage();
    // A full disk is full for every node, and this one still serves reads and block lists.
    if (outage && outage !== "full") return { outage, failure: OUTAGE_WORDS[outage] };
    if (this.runner.stuckFor > STUCK_AFTER)
      return {
        outage,
        failure: "This node has stopped running jobs, since the database does not answer it. Restart it.",
      };
    const warnings = this.#warnings(outage === "full").catch(() => undefined);
    return { outage, warnings: await Promise.race([warnings, sleep(PATIENCE, undefined, { ref: false })]) };
  }

  #warnings(isFull: boolean): Promise<Warning[]> {
    if (this.#last?.isFull === isFull && performance.now() < this.#last.freshUntil) return this.#last.warnings;
    const last = { warnings: findWarnings(this.store, isFull), isFull, freshUntil: Infinity };
    this.#last = last;
    return last.warnings.finally(() => {
      last.freshUntil = performance.now() + FRESH_FOR;
    });
  }
}
