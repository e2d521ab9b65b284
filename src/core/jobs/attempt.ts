// One attempt at a job on this node: it keeps the lease, runs the job, and records how that ended.
import type { Logger } from "pino";
import { outageOf } from "../../db/outage.ts";
import type { JobRow } from "../../db/tables.ts";
import { Refusal } from "../../values/errors.ts";
import { SECOND } from "../../values/time.ts";
import { engineOf } from "../storage/database.ts";
import type { Store } from "../storage/store.ts";
import type { JobContext, JobKind } from "./job.ts";
import { changeJob, finishJob, LEASE, LeaseLost, postponeJob, renewLease } from "./leases.ts";
import {
  briefly,
  CRASHED_TOO_OFTEN,
  crashesOf,
  failedTooOften,
  MAX_SETBACKS,
  mostAtOnePlace,
  retryDelay,
} from "./setbacks.ts";
import { isHeavier, type Placed, type Track } from "./tracks.ts";
import type { Turns } from "./turns.ts";

const OUTAGE_DELAY = 3 * SECOND;
const NO_SETBACKS = { attempts: 0, crashes: null, failure: null };

/** The job has moved to a track that is full, and must wait in the queue. */
class NoPlace extends Error {}

/** What the attempts on one node share. */
export interface Node {
  store: Store;
  turns: Turns;
  hasPlace(job: Placed): boolean;
}

export class Attempt {
  readonly #controller = new AbortController();
  readonly #context: JobContext;

  constructor(
    private readonly node: Node,
    private readonly kind: JobKind,
    readonly job: JobRow,
    log: Logger,
  ) {
    const { signal } = this.#controller;
    this.#context = {
      ...{ store: node.store, job: kind.type.read(job), log, signal },
      inTurn: (work, ownerId = job.owner_id ?? 0) =>
        node.turns.take(this, ownerId, () => {
          signal.throwIfAborted();
          return work();
        }),
      isAwaited: () => signal.aborted || node.turns.isAwaited,
      moveTo: (track) => this.#moveTo(track),
      reached: (place) => this.#reached(place),
    };
  }

  get #engine() {
    return engineOf(this.node.store);
  }

  /** The job stops after its current step. */
  abort(): void {
    this.#controller.abort();
  }

  /** Rejects only if the ending cannot be recorded. */
  async run(): Promise<void> {
    const { kind, job } = this;
    let isRenewing = false;
    const heartbeat = setInterval(async () => {
      if (isRenewing) return;
      isRenewing = true;
      await renewLease(this.#engine, job).catch((error) => error instanceof LeaseLost && this.abort());
      isRenewing = false;
    }, LEASE / 4);
    try {
      if (!kind.every && mostAtOnePlace(crashesOf({ ...job, lease: null })) >= MAX_SETBACKS) {
        this.#context.log.error("the job was given up, since the process kept dying at the same place in it");
        throw new Refusal("unavailable", CRASHED_TOO_OFTEN);
      }
      await kind.run(this.#context);
      await (kind.every ? postponeJob(this.#engine, job, kind.every, NO_SETBACKS) : finishJob(this.#engine, job, kind));
    } catch (error) {
      await this.#recover(error).catch((failure) => {
        if (!(failure instanceof LeaseLost)) throw failure;
      });
    } finally {
      clearInterval(heartbeat);
    }
  }

  async #moveTo(track: Track): Promise<void> {
    if (!isHeavier(track, this.job.track)) return;
    await changeJob(this.#engine, this.job, { track });
    if (!this.node.hasPlace({ ...this.job, track })) throw new NoPlace();
    this.job.track = track;
  }

  /** Only a job that has crashed before pays for recording where it is. */
  async #reached(place: string): Promise<void> {
    if (this.job.crashes === null || this.job.place === place) return;
    this.job.place = place;
    await changeJob(this.#engine, this.job, { place });
  }

  async #recover(error: unknown): Promise<void> {
    const [{ kind, job }, { log, signal }, engine] = [this, this.#context, this.#engine];
    if (error instanceof LeaseLost) return;
    if (signal.aborted || error instanceof NoPlace) return postponeJob(engine, job, 0);
    if (error instanceof Refusal && !kind.every) return this.#fail(error);
    // An outage does not count against the job, however long it lasts.
    if (outageOf(error)) {
      log.error({ err: error }, "the job failed and will be tried again");
      return postponeJob(engine, job, OUTAGE_DELAY);
    }
    // A job that was stopped fails for the loss of its file, which is not worth a line in the log.
    await renewLease(engine, job);
    const stored = engine.reads.selectFrom("job").select("attempts").where("id", "=", job.id);
    const attempts = (await stored.executeTakeFirstOrThrow()).attempts + 1;
    const givesUp = !kind.every && attempts >= MAX_SETBACKS;
    log.error({ err: error }, givesUp ? "the job failed and was given up" : "the job failed and will be tried again");
    if (givesUp) return this.#fail(new Refusal("unavailable", failedTooOften(error)));
    return postponeJob(engine, job, retryDelay(attempts), { attempts, failure: kind.every ? briefly(error) : null });
  }

  async #fail(refusal: Refusal): Promise<void> {
    await renewLease(this.#engine, this.job);
    await this.kind.onFailure?.(this.#context, refusal).catch((err) => {
      if (outageOf(err)) throw err;
      if (!(err instanceof Refusal)) this.#context.log.error({ err }, "cannot clear up after the job");
    });
    await finishJob(this.#engine, this.job, { failure: refusal.message });
  }
}
