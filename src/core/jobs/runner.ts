import type { Logger } from "pino";
import { outageOf } from "../../db/outage.ts";
import { Refusal } from "../../values/errors.ts";
import { SECOND } from "../../values/time.ts";
import { engineOf } from "../storage/database.ts";
import type { Store } from "../storage/store.ts";
import type { JobKind } from "./job.ts";
import {
  finishJob,
  type JobRow,
  LEASE,
  LeaseLost,
  leaseJob,
  postponeJob,
  readyJobs,
  renewLease,
  scheduleRecurring,
} from "./queue.ts";

/** This is low because each running job holds a chunk or two in memory. */
const AT_ONCE_PER_KIND = 2;
const MAX_ATTEMPTS = 50;
const OUTAGE_DELAY = 3 * SECOND;

const retryDelay = (attempts: number) => Math.min(2 ** attempts, 15) * SECOND;

/** Leases the jobs that are due and runs them. Every node has one. */
export class JobRunner {
  readonly #running = new Map<number, { kind: JobKind; controller: AbortController; done: Promise<void> }>();
  #timer?: NodeJS.Timeout;
  #looking: Promise<void> = Promise.resolve();
  #hasLookQueued = false;
  #isScheduled = false;
  #lastLookFailed = false;

  constructor(
    private readonly store: Store,
    private readonly kinds: readonly JobKind[],
    private readonly log: Logger,
  ) {}

  async start(): Promise<void> {
    this.#timer = setInterval(this.#wake, SECOND);
    this.store.events.on("job", this.#wake);
    this.#wake();
    await this.#looking;
  }

  /** Running jobs stop after their current step, and are left ready for the next start or another node. */
  async stop(): Promise<void> {
    clearInterval(this.#timer);
    this.#timer = undefined;
    await this.#looking;
    const running = [...this.#running.values()];
    for (const { controller } of running) controller.abort();
    await Promise.all(running.map(({ done }) => done));
  }

  readonly #wake = () => {
    if (this.#hasLookQueued) return;
    this.#hasLookQueued = true;
    this.#looking = this.#looking
      .then(async () => {
        this.#hasLookQueued = false;
        if (this.#timer) await this.#startReadyJobs();
        this.#lastLookFailed = false;
      })
      .catch((err) => {
        if (!this.#lastLookFailed) this.log.error({ err }, "cannot look for jobs");
        this.#lastLookFailed = true;
      });
  };

  async #startReadyJobs(): Promise<void> {
    // This write is made here and not at the start, so that a server on a full disk still starts and serves reads.
    if (!this.#isScheduled) {
      await scheduleRecurring(
        engineOf(this.store),
        this.kinds.filter((kind) => kind.every).map((kind) => kind.type.name),
      );
      this.#isScheduled = true;
    }
    for (const { id, kind: name } of await readyJobs(engineOf(this.store))) {
      const kind = this.kinds.find((known) => known.type.name === name);
      const alike = [...this.#running.values()].filter((running) => running.kind === kind);
      if (!kind || this.#running.has(id) || alike.length >= AT_ONCE_PER_KIND) continue;
      const job = await leaseJob(engineOf(this.store), id);
      if (!job) continue;
      const controller = new AbortController();
      const log = this.log.child({ job: id, kind: name });
      const done = this.#runLeased(kind, job, controller, log)
        // The lease runs out by itself, and the job is then taken up again.
        .catch((err) => log.warn({ err }, "cannot record how the job ended"))
        .finally(() => {
          this.#running.delete(id);
          this.#wake();
        });
      this.#running.set(id, { kind, controller, done });
    }
  }

  async #runLeased(kind: JobKind, job: JobRow, controller: AbortController, log: Logger): Promise<void> {
    const { store } = this;
    const engine = engineOf(store);
    const heartbeat = setInterval(() => {
      renewLease(engine, job).catch((error) => error instanceof LeaseLost && controller.abort());
    }, LEASE / 4);
    try {
      if (!kind.every && job.attempts > MAX_ATTEMPTS) {
        throw new Refusal(
          "unavailable",
          `The job was given up after ${MAX_ATTEMPTS} tries. The server log has the cause.`,
        );
      }
      await kind.run({ store, job: kind.type.read(job), log, signal: controller.signal });
      await (kind.every ? postponeJob(engine, job, kind.every) : finishJob(engine, job, kind));
    } catch (error) {
      if (error instanceof LeaseLost) return;
      if (controller.signal.aborted) return await postponeJob(engine, job, 0);
      if (error instanceof Refusal && !kind.every) return await finishJob(engine, job, { failure: error.message });
      log.error({ err: error }, "the job failed and will be tried again");
      // An outage does not use up the job's attempts, however long it lasts.
      if (outageOf(error)) return await postponeJob(engine, job, OUTAGE_DELAY);
      await postponeJob(engine, job, retryDelay(job.attempts), true);
    } finally {
      clearInterval(heartbeat);
    }
  }
}
