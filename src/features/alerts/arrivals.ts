// Follows each owner's stamps, and has what is new checked. One import, feed run or batch is one arrival however long
// it takes, and so are single writes that come close together.
import { note, type Scope, type Tx } from "../../core/access/index.ts";
import {
  type AlertItem,
  type Arrived,
  changedWithin,
  followersBehind,
  jobsUnderWaySince,
  type NewAlert,
  raiseAlert,
  runsThatNamed,
  type Span,
  saveChecked,
} from "../../core/alerts/index.ts";
import { type JobContext, type JobKind, jobKind, jobType, serverScope, writeChunk } from "../../core/jobs/index.ts";
import { bookkeep } from "../../core/storage/index.ts";
import { groupBy } from "../../values/items.ts";
import { SECOND, stampToMillis } from "../../values/time.ts";

/** A check waits until the owner's writes have paused this long and its jobs have ended, but no longer than the limit. */
const [QUIET, LONGEST_WAIT] = [SECOND, 30 * SECOND];

/** The kinds of job that bring many items. They are named here because their features raise alerts, and so import this. */
const [WITH_CLAIMS, WITHOUT_CLAIMS] = [
  ["import", "feed run"],
  ["batch", "bulk action"],
];

export type ArrivedItem = AlertItem & Pick<Arrived, "changed_at"> & Partial<Pick<Arrived, "date_added">>;

/** What has changed in one owner since a follower's last check. */
export interface News extends Span {
  /** The server's own, which sees everything. */
  scope: Scope;
  signal: AbortSignal;
  /** The whole name under which the owner is followed. */
  follower: string;
  /** The new and the changed indicators, a chunk at a time. A value that was merely sent again may be among them. */
  indicators(): AsyncGenerator<Arrived[]>;
  /** The items by the key of their arrival, for a follower that raises its alerts in another owner. */
  byArrival<T extends ArrivedItem>(items: readonly T[]): Promise<Map<string, T[]>>;
  /**
   * Raises one alert for each arrival that the items came with. Call it as often as needed: later items join the alert
   * of their arrival. A `key` tells apart several alerts about one arrival. `alsoWrite` commits with the alerts.
   */
  raise(alert: Omit<NewAlert, "items">, items: readonly ArrivedItem[], alsoWrite?: (tx: Tx) => unknown): Promise<void>;
}

export interface Follower {
  /**
   * The name that `startFollowing` is given in each owner that needs the check. Other owners cost nothing. To follow an
   * owner several times, add a space and a word of your own.
   */
  name: string;
  /** After a crash or a failure, it is called again with the same changes. */
  check(news: News): Promise<void>;
  /** Is asked before a check. If not all can be known of the changes yet, they are checked now and again later. */
  isComplete?(news: News): Promise<boolean>;
}

type Jobs = Awaited<ReturnType<typeof jobsUnderWaySince>>;

/** The items by their arrival, which is the job that was writing when each changed, or else this check. */
async function byArrival<T extends ArrivedItem>(scope: Scope, { after }: Span, jobs: Jobs, items: readonly T[]) {
  const runIds = jobs.filter(({ kind }) => WITH_CLAIMS.includes(kind)).map(({ id }) => id);
  const ids = items.map(({ id }) => id);
  const named = new Set((await runsThatNamed(scope, ids, runIds)).map(({ item_id, run_id }) => `${item_id} ${run_id}`));
  return groupBy(items, ({ id, changed_at, date_added = 0 }) => {
    // A new item came with the job that added it, even if another has sent it again since.
    const time = date_added > stampToMillis(after) ? date_added : stampToMillis(changed_at);
    const writing = jobs.filter(({ created_at, finished_at }) => created_at <= time && time <= (finished_at ?? time));
    const job =
      writing.find((run) => named.has(`${id} ${run.id}`)) ?? writing.find(({ kind }) => WITHOUT_CLAIMS.includes(kind));
    return job ? `job ${job.id}` : `after ${after}`;
  });
}

function newsOf(context: JobContext, scope: Scope, span: Span, jobs: Jobs, follower: string): News {
  const { signal, inTurn } = context;
  const inOwnersTurn = { ...context, inTurn: <T>(work: () => Promise<T>) => inTurn(work, scope.owner.id) };
  return {
    ...span,
    scope,
    signal,
    follower,
    byArrival: (items) => byArrival(scope, span, jobs, items),
    async *indicators() {
      for await (const chunk of changedWithin(scope, span, ["indicator"])) {
        signal.throwIfAborted();
        yield chunk;
      }
    },
    async raise(alert, items, alsoWrite) {
      if (items.length === 0 && !alsoWrite) return;
      const arrivals = await byArrival(scope, span, jobs, items);
      await writeChunk(
        inOwnersTurn,
        async () => scope,
        async (tx) => {
          await alsoWrite?.(tx);
          for (const [arrival, its] of arrivals)
            await raiseAlert(tx, { ...alert, key: `${arrival} ${alert.key ?? ""}`, items: its });
          // That there was an alert at all may be hidden from all but those who see everything.
          note(tx, alert.kind, scope.clearance);
        },
      );
    },
  };
}

type Behind = Awaited<ReturnType<typeof followersBehind>>[number];

async function checkIfDue(context: JobContext, follower: Follower, behind: Behind) {
  const { ownerId, after, until, first, now } = behind;
  const scope = await serverScope(context.store, ownerId, "Raise an alert");
  const jobs = await jobsUnderWaySince(scope, [...WITH_CLAIMS, ...WITHOUT_CLAIMS], stampToMillis(after));
  // Stamps stay ahead of a clock that has stepped back, so a stamp in the future counts as an old one.
  const ageOf = (stamp: number) => Math.abs(now - stampToMillis(stamp));
  const isBusy = ageOf(until) < QUIET || jobs.some(({ finished_at }) => finished_at === null);
  if (isBusy && ageOf(first ?? after) < LONGEST_WAIT) return;
  const news = newsOf(context, scope, { after, until }, jobs, behind.follower);
  const isComplete = (await follower.isComplete?.(news)) ?? true;
  await follower.check(news);
  if (isComplete) await bookkeep(context.store, (tx) => saveChecked(tx, ownerId, behind.follower, until));
}

export const arrivalsJob = (followers: readonly Follower[]): JobKind =>
  jobKind({
    type: jobType("arrivals"),
    every: 3 * SECOND,
    async run(context) {
      const failures: unknown[] = [];
      for (const behind of await followersBehind(context.store)) {
        context.signal.throwIfAborted();
        const follower = followers.find(
          ({ name }) => name === behind.follower || behind.follower.startsWith(`${name} `),
        );
        // One check that fails must not keep the others from running.
        if (follower) await checkIfDue(context, follower, behind).catch((error) => failures.push(error));
      }
      if (failures.length > 0) throw failures[0];
    },
  });
