import type { Logger } from "pino";
import { SECOND } from "../../values/time.ts";
import { engineOf } from "../storage/database.ts";
import type { Store } from "../storage/store.ts";
import { Attempt, type Node } from "./attempt.ts";
import type { JobKind } from "./job.ts";
import { type Candidate, firstInLanes, isReady, leaseJob } from "./leases.ts";
import { scheduleRecurring } from "./queue.ts";
import { crashesOf, MAX_SETBACKS, mostAtOnePlace, uptimeNeeded } from "./setbacks.ts";
import { hasPlace } from "./tracks.ts";
import { Turns } from "./turns.ts";

/** The job may be what has been killing the process. */
const isSuspect = (job: Parameters<typeof crashesOf>[0]) => mostAtOnePlace(crashesOf(job)) >= MAX_SETBACKS - 2;

/** Leases the jobs that are due and runs them. Every node has one. */
export class JobRunner {
  readonly #running = new Map<number, { attempt: Attempt; done: Promise<void> }>();
  /** By job: a lease that this node could not give back. It does not count as a crash. */
  readonly #unreturned = new Map<number, string | null>();
  /** By owner: when a job of theirs was last started here. */
  readonly #lastStart = new Map<number | null, number>();
  readonly #node: Node;
  #startedAt = 0;
  #timer?: NodeJS.Timeout;
  #looking: Promise<void> = Promise.resolve();
  #lookingSince?: number;
  #hasLookQueued = false;
  #isScheduled = false;
  #lastLookFailed = false;

  constructor(
    private readonly store: Store,
    private readonly kinds: readonly JobKind[],
    private readonly log: Logger,
  ) {
    const underWay = () => [...this.#running.values()].map(({ attempt }) => attempt.job);
    this.#node = { store, turns: new Turns(), hasPlace: (job) => hasPlace(job, underWay()) };
  }

  async start(): Promise<void> {
    this.#startedAt = performance.now();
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
    for (const { attempt } of running) attempt.abort();
    await Promise.all(running.map(({ done }) => done));
  }

  /** For how many milliseconds the database has left the runner's question unanswered, with not even an error. */
  get stuckFor(): number {
    return this.#lookingSince === undefined ? 0 : performance.now() - this.#lookingSince;
  }

  readonly #wake = () => {
    if (this.#hasLookQueued) return;
    this.#hasLookQueued = true;
    this.#looking = this.#looking
      .then(async () => {
        this.#hasLookQueued = false;
        this.#lookingSince = performance.now();
        if (this.#timer) await this.#look();
        this.#lastLookFailed = false;
      })
      .catch((err) => {
        if (!this.#lastLookFailed) this.log.error({ err }, "cannot look for jobs");
        this.#lastLookFailed = true;
      })
      .finally(() => {
        this.#lookingSince = undefined;
      });
  };

  async #look(): Promise<void> {
    // This write is made here and not at the start, so that a server on a full disk still starts and serves reads.
    if (!this.#isScheduled) {
      await scheduleRecurring(
        engineOf(this.store),
        this.kinds.filter((kind) => kind.every).map((kind) => kind.type.name),
      );
      this.#isScheduled = true;
    }
    const candidates = await firstInLanes(engineOf(this.store));
    const byId = new Map(candidates.map((job) => [job.id, job]));
    for (const [id, { attempt }] of this.#running) if (byId.get(id)?.lease !== attempt.job.lease) attempt.abort();
    for (const [id, lease] of this.#unreturned) if (byId.get(id)?.lease !== lease) this.#unreturned.delete(id);
    let hasSuspect = candidates.some((job) => this.#running.has(job.id) && isSuspect({ ...job, lease: null }));
    const lastStart = ({ owner_id }: Candidate) => this.#lastStart.get(owner_id) ?? 0;
    const waiting = candidates.filter(({ id }) => !this.#running.has(id));
    for (const seen of waiting.sort((one, other) => lastStart(one) - lastStart(other))) {
      const job = this.#unreturned.has(seen.id) ? { ...seen, lease: null } : seen;
      // Suspects run one at a time, so that a job is not given up for what another one does.
      if (hasSuspect && isSuspect(job)) continue;
      if ((await this.#tryToStart(job)) && isSuspect(job)) hasSuspect = true;
    }
  }

  async #tryToStart(seen: Candidate): Promise<boolean> {
    const kind = this.kinds.find((known) => known.type.name === seen.kind);
    if (!this.#timer || !kind || !isReady(seen, kind.every) || !this.#node.hasPlace(seen)) return false;
    const crashes = crashesOf(seen);
    const isGivenUp = !kind.every && mostAtOnePlace(crashes) >= MAX_SETBACKS;
    if (!isGivenUp && performance.now() - this.#startedAt < uptimeNeeded(mostAtOnePlace(crashes))) return false;
    const job = await leaseJob(engineOf(this.store), seen, crashes);
    this.#lookingSince = performance.now();
    if (!job) return false;
    this.#lastStart.set(job.owner_id, performance.now());
    const log = this.log.child({ job: job.id, kind: job.kind });
    const attempt = new Attempt(this.#node, kind, job, log);
    const done = attempt
      .run()
      .catch((err) => {
        // The lease runs out by itself, and the job is then taken up again.
        this.#unreturned.set(job.id, job.lease);
        log.warn({ err }, "cannot record how the job ended");
      })
      .finally(() => {
        this.#running.delete(job.id);
        this.#wake();
      });
    this.#running.set(job.id, { attempt, done });
    return true;
  }
}
