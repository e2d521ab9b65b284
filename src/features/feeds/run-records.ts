// Queuing a feed's runs, and keeping the record of them. `run.ts` does the work of one run.
import { note, type Scope, type Tx, write } from "../../core/access/index.ts";
import { raiseAlert } from "../../core/alerts/index.ts";
import { busyLanes, dropJobFile, listJobs, ownersJobs } from "../../core/jobs/index.ts";
import type { Store } from "../../core/storage/index.ts";
import { databaseTime, isDue, tables } from "../../core/storage/index.ts";
import type { FeedRow } from "../../db/tables.ts";
import { notFound, Refusal } from "../../values/errors.ts";
import type { Page } from "../../values/items.ts";
import { quote } from "../../values/text.ts";
import { formatDay, type Millis } from "../../values/time.ts";
import { delayAfter, longestDelay } from "../downloads/index.ts";
import {
  FEED_RUN,
  feedsIn,
  feedWithId,
  findFeed,
  type GoodRun,
  laneOf,
  lastGoodRun,
  queueInLane,
  type RunJob,
  requireManager,
} from "./feeds.ts";

const RUNS_KEPT = 100;

const runsOf = (scope: Scope, feedId: number) => ownersJobs(scope, FEED_RUN).where("lane", "=", laneOf(feedId));

export async function startRun(scope: Scope, name: string, force?: boolean): Promise<RunJob> {
  requireManager(scope);
  const id = await write(scope, async (tx) => {
    note(tx, `feed ${name}`);
    return queueInLane(tx, FEED_RUN, { feedId: (await findFeed(tx, name)).id, force });
  });
  return findRun(scope, name, id);
}

const isRunDue = (feed: Pick<FeedRow, "next_run_at" | "every" | "failures">, now: Millis) =>
  isDue(feed.next_run_at, now, longestDelay(feed.every, feed.failures));

/** The feeds whose time has come and that have no run under way. A feed stays due until its run has ended. */
export async function dueFeeds(store: Store) {
  const feeds = tables(store).selectFrom("feed").select(["id", "owner_id", "next_run_at", "every", "failures"]);
  const [active, now] = [await feeds.where("paused", "=", 0).execute(), await databaseTime(store)];
  const due = active.filter((feed) => isRunDue(feed, now));
  const busy = await busyLanes(
    store,
    due.map(({ id }) => laneOf(id)),
  );
  return due.filter(({ id }) => !busy.has(laneOf(id)));
}

export async function scheduleRun(tx: Tx, feedId: number): Promise<void> {
  const feed = await feedsIn(tx).where("id", "=", feedId).executeTakeFirst();
  if (!feed) return;
  note(tx, `feed ${feed.name}`);
  const isBusy = await runsOf(tx, feedId).select("id").where("finished_at", "is", null).executeTakeFirst();
  if (isBusy || !isRunDue(feed, tx.now)) return;
  if (feed.next_run_at > tx.now)
    await tables(tx).updateTable("feed").set({ next_run_at: tx.now }).where("id", "=", feedId).execute();
  await queueInLane(tx, FEED_RUN, { feedId, scheduled: true });
}

/** Deletes a feed's finished runs, except for the newest `kept` and its last good one. */
export async function dropOldRuns(tx: Tx, feedId: number, kept = RUNS_KEPT, goodRunId = 0): Promise<void> {
  const runs = await runsOf(tx, feedId)
    .select("id")
    .where("finished_at", "is not", null)
    .orderBy("id", "desc")
    .execute();
  const old = runs
    .slice(kept)
    .map(({ id }) => id)
    .filter((id) => id !== goodRunId);
  if (old.length > 0) await tables(tx).deleteFrom("job").where("id", "in", old).execute();
}

/** Records how a run ended, and when the next is due. `started` is the feed as it was when the run began. */
export async function recordRun(tx: Tx, run: RunJob, started: FeedRow, ending: GoodRun | Refusal): Promise<void> {
  const [good, failure] = ending instanceof Refusal ? [undefined, ending] : [ending, undefined];
  const feed = await feedWithId(tx, started.id);
  const [failures, earlier] = [good ? 0 : feed.failures + 1, lastGoodRun(feed)];
  // Every change encrypts the request anew, so a different text means that the feed was changed during the run. The
  // validators are then dropped, so that the next run fetches the feed in full.
  const last = good && feed.request !== started.request ? { ...good, validators: {} } : (good ?? earlier);
  const outcome = {
    failures,
    // Counted from the run's start, so that the runs do not drift by the time that each takes.
    next_run_at: failure ? tx.now + delayAfter(feed.every, failures, failure) : run.created_at + feed.every,
    last_good: last ? JSON.stringify(last) : null,
  };
  await tables(tx).updateTable("feed").set(outcome).where("id", "=", feed.id).execute();
  // One alert when it begins to fail, and one a day at most for a feed that fails on and off.
  const key = `${feed.id} ${formatDay(tx.now)}`;
  if (failures === 1) await raiseAlert(tx, { kind: "feedFailing", key, subject: feed.name, note: failure?.message });
  // Release 0.1 kept the file of the last good run, which is no longer needed.
  if (earlier && good && earlier.id !== good.id) await dropJobFile(tx, earlier);
  await dropOldRuns(tx, feed.id, RUNS_KEPT - 1, last?.id);
  note(tx, `feed ${feed.name}`);
}

export async function listRuns(scope: Scope, name: string, page: Page) {
  requireManager(scope);
  return listJobs(FEED_RUN, runsOf(scope, (await findFeed(scope, name)).id), page);
}

export async function findRun(scope: Scope, name: string, id: number): Promise<RunJob> {
  requireManager(scope);
  const run = await runsOf(scope, (await findFeed(scope, name)).id)
    .where("id", "=", id)
    .selectAll()
    .executeTakeFirst();
  if (!run) throw notFound(`the feed ${quote(name)} has no run with the id ${id}.`);
  return FEED_RUN.read(run);
}

export async function latestRun(scope: Scope, feed: FeedRow): Promise<RunJob | undefined> {
  const run = await runsOf(scope, feed.id).selectAll().orderBy("id", "desc").limit(1).executeTakeFirst();
  return run && FEED_RUN.read(run);
}
