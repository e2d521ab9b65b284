import { secondsIfSet } from "../../api/threatconnect/views/indicator.ts";
import { shownName } from "../../core/access/anonymity.ts";
import type { Scope } from "../../core/access/scope.ts";
import type { Claim } from "../../core/claims/sources.ts";
import type { JobRow } from "../../core/jobs/queue.ts";
import { formatDuration, formatSeconds } from "../../values/time.ts";
import {
  type FeedJobInput,
  type FeedRow,
  lastGoodRun,
  latestRun,
  managesFeeds,
  optionsOf,
  requestOf,
} from "../feeds/feeds.ts";
import { DRY_RUN, type ImportInput, reportOf } from "./imports.ts";
import type { ImportOptions, Rejection } from "./options.ts";
import { totalOf } from "./options.ts";

const optionsView = ({ expires, ...options }: ImportOptions) => ({
  ...options,
  expires: expires && formatDuration(expires),
});

/** A list leaves out `rejected`. */
function jobView(scope: Scope, job: JobRow, rejected?: Rejection[]) {
  const sender = scope.directory.accounts.get(job.account_id ?? 0);
  const { format, progress, counts, created, updated, unchanged, groups, rejectedCount, notes } = reportOf(job);
  return {
    id: job.id,
    status: job.state,
    failure: job.failure ?? undefined,
    ownerName: scope.owner.name,
    userName: sender && shownName(scope, sender.userName),
    dateAdded: formatSeconds(job.created_at),
    dateFinished: secondsIfSet(job.finished_at),
    progress: job.finished_at === null ? progress : undefined,
    ...{ format, counts, created, updated, unchanged, groups, rejectedCount, rejected, notes },
  };
}

export function importView(scope: Scope, job: JobRow, rejected?: Rejection[]) {
  const { fileName, options, undoId }: ImportInput = JSON.parse(job.input);
  const { sample, undo } = reportOf(job);
  return {
    ...jobView(scope, job, rejected),
    status: undo?.isComplete ? "undone" : undoId ? "undoing" : job.state,
    dryRun: job.kind === DRY_RUN,
    fileName,
    ...optionsView({ ...options, format: reportOf(job).format }),
    sample,
    undo: undo && { deleted: undo.deleted, kept: undo.kept, deletedGroups: undo.deletedGroups },
  };
}

export function runView(scope: Scope, job: JobRow, rejected?: Rejection[]) {
  const { force = false, scheduled = false }: FeedJobInput = JSON.parse(job.input);
  const { withdrawn = 0, notModified = false } = reportOf(job);
  return { ...jobView(scope, job, rejected), withdrawn, notModified, force, scheduled };
}

/** A password or the value of a parameter may be a key. So may the path, which only those who manage feeds see. */
function shownUrl(scope: Scope, text: string): string {
  const { origin, pathname, username, password, searchParams } = new URL(text);
  if (!managesFeeds(scope)) return origin;
  const query = [...searchParams].map(([name, value]) => (value ? `${name}=***` : "***")).join("&");
  return origin.replace("//", username || password ? "//***@" : "//") + pathname + (query && `?${query}`);
}

export async function feedView(scope: Scope, feed: FeedRow) {
  const [{ url, headers }, good] = [requestOf(scope.store, feed), lastGoodRun(feed)];
  const run = managesFeeds(scope) ? await latestRun(scope, feed) : undefined;
  const managed = managesFeeds(scope) && {
    headerNames: Object.keys(headers),
    ...optionsView(optionsOf(feed)),
    indicatorCount: good && totalOf(good.counts),
    lastRun: run && runView(scope, run),
  };
  return {
    id: feed.id,
    name: feed.name,
    ownerName: scope.owner.name,
    url: shownUrl(scope, url),
    every: formatDuration(feed.every),
    paused: feed.paused === 1,
    health: feed.paused ? "paused" : feed.failures > 0 ? "failing" : good ? "healthy" : "new",
    failures: feed.failures,
    lastSuccess: secondsIfSet(good?.at),
    nextRun: feed.paused ? undefined : formatSeconds(feed.next_run_at),
    ...managed,
  };
}

export const claimView = ({ firstSeen, lastSeen, expiresAt, ...source }: Claim) => ({
  ...source,
  firstSeen: formatSeconds(firstSeen),
  lastSeen: formatSeconds(lastSeen),
  expires: secondsIfSet(expiresAt),
});
