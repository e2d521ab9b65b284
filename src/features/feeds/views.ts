import type { Scope } from "../../core/access/index.ts";
import type { FeedRow } from "../../db/tables.ts";
import type { Rejection } from "../../formats/reading/report.ts";
import { isFullAdmin } from "../../values/access.ts";
import { formatDuration, formatSeconds, secondsIfSet } from "../../values/time.ts";
import { openRequest, shownUrl } from "../downloads/index.ts";
import { jobView, optionsView, reportOf, totalOf } from "../imports/index.ts";
import { lastGoodRun, optionsOf, type RunJob } from "./feeds.ts";
import { connectorOf } from "./peers/pull.ts";
import { latestRun } from "./run-records.ts";
import type * as schema from "./schema.ts";
import { isFeedStale } from "./staleness.ts";

export function runView(scope: Scope, job: RunJob, rejected?: Rejection[]): schema.FeedRun {
  const { force = false, scheduled = false } = job.input;
  const { withdrawn = 0, notModified = false } = reportOf(job);
  const view = jobView(scope, job, rejected);
  return {
    ...view,
    notes: [...(job.progress?.pullNotes ?? []), ...(view.notes ?? [])],
    withdrawn,
    notModified,
    force,
    scheduled,
  };
}

function healthOf(feed: FeedRow): schema.Feed["health"] {
  if (feed.paused) return "paused";
  if (feed.failures > 0) return "failing";
  if (isFeedStale(feed, Date.now())) return "stale";
  return feed.last_good ? "healthy" : "new";
}

export async function feedView(scope: Scope, feed: FeedRow): Promise<schema.Feed> {
  const [{ url, headers }, good] = [openRequest(scope.store, feed.request), lastGoodRun(feed)];
  const run = isFullAdmin(scope) ? await latestRun(scope, feed) : undefined;
  const managed = isFullAdmin(scope) && {
    headerNames: Object.keys(headers),
    connector: await connectorOf(scope, feed),
    ...optionsView(optionsOf(feed)),
    indicatorCount: good && totalOf(good.counts),
    lastRun: run && runView(scope, run),
  };
  return {
    id: feed.id,
    name: feed.name,
    ownerName: scope.owner.name,
    url: shownUrl(url, isFullAdmin(scope)),
    every: formatDuration(feed.every),
    paused: feed.paused === 1,
    health: healthOf(feed),
    failures: feed.failures,
    lastSuccess: secondsIfSet(good?.at),
    nextRun: feed.paused ? undefined : formatSeconds(feed.next_run_at),
    ...managed,
  };
}
