// One hunt over logs on this machine: to their end, or on and on as they grow.
import { setTimeout as sleep } from "node:timers/promises";
import type { HuntOptions } from "../../client/hunting.ts";
import { ApiError, type Client } from "../../client/index.ts";
import { type Hit, type HitLine, Hunt, HuntedLog, type HuntTotals } from "../../formats/logs/hunt.ts";
import { BLOCK_BYTES, type LogBlock } from "../../io/logs/blocks.ts";
import { findLogs, type LogFile, type LogProblem, readLog } from "../../io/logs/files.ts";
import { type FollowedLog, Follower } from "../../io/logs/follow.ts";
import { messageOf } from "../../values/errors.ts";
import { DAY, SECOND } from "../../values/time.ts";
import { IndexCache } from "./index-cache.ts";
import { Progress } from "./progress.ts";
import { SievePool } from "./sieve-pool.ts";

export interface HuntRequest extends HuntOptions {
  client: Client;
  paths: string[];
  cacheFolder: string;
  encoding?: string;
  /** With this, the logs are followed until it is aborted. */
  followUntil?: AbortSignal;
  /** Ends a hunt before the end of its logs, since nobody reads its hits any more. */
  isAbandoned?(): boolean;
  /** Hits come in the order of their files and lines. The hunt waits for what this returns. */
  onHits(hits: Hit[], lines: HitLine[]): void | Promise<void>;
  onProblem(problem: LogProblem): void;
  onNote(note: string): void;
}

export interface HuntOutcome extends HuntTotals {
  files: number;
}

const POLL_EVERY = SECOND / 4;
const REFRESH_EVERY = 5 * SECOND;

/** A server that is away or busy may come back. One that refuses will refuse again. */
const mayPass = (error: unknown) => !(error instanceof ApiError) || error.status >= 500 || error.status === 429;

/** A follower outlasts a restart of the server. It reads no further meanwhile, so no line is passed over. */
export async function patiently<T>(
  { followUntil, onNote }: Pick<HuntRequest, "followUntil" | "onNote">,
  call: () => Promise<T>,
): Promise<T> {
  for (let tries = 0; ; tries++) {
    try {
      return await call();
    } catch (error) {
      if (!followUntil || followUntil.aborted || !mayPass(error)) throw error;
      if (tries === 0) onNote(`The server does not answer (${messageOf(error)}). The hunt waits for it.`);
      await sleep(Math.min(tries + 1, 5) * SECOND);
    }
  }
}

class HuntRun {
  files = 0;
  readonly #space = Buffer.allocUnsafeSlow(BLOCK_BYTES);
  #refreshedAt = Date.now();

  constructor(
    readonly request: HuntRequest,
    readonly cache: IndexCache,
    readonly pool: SievePool,
    readonly hunt: Hunt,
  ) {}

  async toEnd(files: readonly LogFile[]): Promise<void> {
    const { request, pool, hunt } = this;
    const progress = new Progress(files, hunt.totals);
    try {
      for (const { path, modifiedAt } of files) {
        const log = new HuntedLog(path, modifiedAt);
        const report = (problem: string) => request.onProblem({ file: path, problem });
        const options = { report, encoding: request.encoding, space: this.#space, onRead: progress.advance };
        for await (const block of readLog(path, options)) {
          await pool.add(hunt, log, block);
          if (request.isAbandoned?.()) return;
        }
        this.files++;
      }
      await pool.drain(hunt);
    } finally {
      progress.clear();
    }
  }

  /** Indicators that arrive while a hunt follows its logs apply to the lines from then on. */
  async #refresh(): Promise<void> {
    if (Date.now() - this.#refreshedAt < REFRESH_EVERY) return;
    this.hunt.index = await patiently(this.request, () => this.cache.current());
    this.hunt.confirmer.forget();
    this.#refreshedAt = Date.now();
  }

  /** A pipe tells when it has more, so it is read without polling, and until it is closed. */
  async followPipe({ path }: LogFile, until: AbortSignal): Promise<void> {
    const { request, pool, hunt } = this;
    const log = new HuntedLog(path);
    const report = (problem: string) => request.onProblem({ file: path, problem });
    this.files++;
    for await (const block of readLog(path, { report, encoding: request.encoding, signal: until })) {
      await this.#refresh();
      await pool.add(hunt, log, block);
      await pool.drain(hunt);
    }
  }

  async followFiles(until: AbortSignal): Promise<void> {
    const { request, pool, hunt } = this;
    const follower = new Follower(request.paths, request.onProblem, request.encoding);
    const logs = new WeakMap<FollowedLog, HuntedLog>();
    const take = async (blocks: AsyncIterable<[FollowedLog, LogBlock]>, isLast = false) => {
      for await (const [followed, block] of blocks) {
        if (!logs.has(followed)) this.files++;
        // A log that still grows has its times from the clock.
        const isOld = Date.now() - followed.modifiedAt > 30 * DAY;
        const log = logs.get(followed) ?? new HuntedLog(followed.path, isOld ? followed.modifiedAt : undefined);
        logs.set(followed, Object.assign(log, { file: followed.path }));
        await this.#refresh();
        await pool.add(hunt, log, block);
        if (until.aborted && !isLast) return;
      }
    };
    while (!until.aborted) {
      await take(follower.poll());
      await pool.drain(hunt);
      await sleep(POLL_EVERY, undefined, { signal: until }).catch(() => {});
    }
    await take(follower.close(), true);
    await pool.drain(hunt);
  }
}

export async function runHunt(request: HuntRequest): Promise<HuntOutcome> {
  const { client, paths, followUntil } = request;
  // A follower finds and reports its files by itself.
  const files = await findLogs(paths, followUntil ? () => {} : request.onProblem);
  const pipe = files.find(({ size }) => size === undefined);
  if (followUntil && pipe && paths.length > 1) throw new Error("Follow either one pipe, or files and folders.");
  const pool = new SievePool(files.reduce((sum, { size = 0 }) => sum + size, 0));
  try {
    const cache = new IndexCache(client, request.cacheFolder, request);
    // A mistake in the filters is refused now, and not only at the first candidate.
    if (request.filters) await client.hunting.confirm([], request);
    const confirm = (values: string[]) => patiently(request, () => client.hunting.confirm(values, request));
    const run = new HuntRun(request, cache, pool, new Hunt(await cache.current(), confirm, request.onHits));
    if (cache.isEmpty) request.onNote("There are no indicators to hunt for. Import some, or add a feed.");
    if (!followUntil) await run.toEnd(files);
    else await (pipe ? run.followPipe(pipe, followUntil) : run.followFiles(followUntil));
    return { ...run.hunt.totals, files: run.files };
  } finally {
    await pool.close();
  }
}
