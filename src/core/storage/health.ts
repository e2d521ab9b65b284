// Whether the database can be read and written, and how much work it holds.

import { randomBytes } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import { sql } from "kysely";
import type { Engine } from "../../db/engine.ts";
import { type Outage, outageOf } from "../../db/outage.ts";
import { SECOND } from "../../values/time.ts";
import { tryWriting } from "./blobs.ts";
import { type Database, engineOf } from "./database.ts";

/**
 * The test write is about as large as one chunk of a batch, since a few bytes may still fit on a disk that is too full
 * for any real write.
 */
const PROBE_BYTES = 4 * 1024 * 1024;
const PATIENCE = 3 * SECOND;

export class Health {
  /** The same engine, except that it remembers when a write fails because of an outage. */
  readonly engine: Engine;
  #writeOutage?: Outage;
  #probe?: Promise<unknown>;

  constructor(engine: Engine) {
    const remember = (error: unknown): never => {
      const outage = outageOf(error);
      // An unreachable database need not be remembered, since a read shows whether it is back.
      if (outage && outage !== "unreachable") this.#writeOutage = outage;
      throw error;
    };
    this.engine = { ...engine, transaction: (work) => engine.transaction(work).catch(remember) };
  }

  /**
   * The current outage, or undefined when all is well. Anyone may ask without signing in, so it tries a write only
   * after a real one has failed, and at most once a second.
   */
  outage(): Promise<Outage | undefined> {
    const tooSlow = sleep(PATIENCE, undefined, { ref: false }).then(() => this.#writeOutage ?? "unreachable");
    return Promise.race([this.#check().catch((error) => outageOf(error) ?? "failing"), tooSlow]);
  }

  async #check(): Promise<Outage | undefined> {
    await this.engine.reads.selectFrom("installation").select("id").execute();
    if (!this.#writeOutage) return undefined;
    this.#probe ??= tryWriting(this.engine, randomBytes(PROBE_BYTES))
      .then(() => {
        this.#writeOutage = undefined;
      })
      .finally(() => {
        setTimeout(() => {
          this.#probe = undefined;
        }, SECOND).unref();
      });
    await this.#probe;
    return this.#writeOutage;
  }
}

export const itemTotals = (store: Database) =>
  engineOf(store)
    .reads.selectFrom("counter")
    .select(["kind", sql<number>`sum(total)`.as("total")])
    .groupBy("kind")
    .execute();
