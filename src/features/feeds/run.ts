// One run of a feed: download, check, write, and only then withdraw what is no longer listed.

import { note, outbound, ownViaId, type Scope, type Tx, write } from "../../core/access/index.ts";
import {
  hasStaleLinks,
  removeSource,
  renewClaims,
  staleItems,
  undoChunk,
  withdrawStale,
  withdrawStaleLinks,
} from "../../core/claims/index.ts";
import { jobFile, jobKind, saveProgress, serverScope, trackOfSize, writeChunk } from "../../core/jobs/index.ts";
import { option } from "../../values/options.ts";
import { beginWriting, emptyReport, recordProgress, withUpload, writeEntries } from "../imports/index.ts";
import { checkAnswer, checkCopy, checkWritten } from "./checks.ts";
import {
  FEED_REMOVAL,
  FEED_RUN,
  type FeedRow,
  feedWithId,
  type GoodRun,
  lastGoodRun,
  optionsOf,
  type RunReport,
} from "./feeds.ts";
import { claimsCanEnd, fetchFeed, type RunContext, scopeOf } from "./fetching.ts";
import { FORMAT_OF_COPY } from "./peers/connectors.ts";
import { dropOldRuns, recordRun } from "./run-records.ts";
import { claimLifetime } from "./settings.ts";

const writeInOwner = <T>(context: RunContext, work: (tx: Tx) => Promise<T>) =>
  writeChunk(context, () => scopeOf(context), work);

const lifetimeOf = (feed: FeedRow) => claimLifetime(optionsOf(feed).expires, feed.every);

/**
 * Claims that can expire or age must be renewed even when the feed has not changed. Returns what the next renewal needs
 * to know.
 */
async function renew(context: RunContext, feed: FeedRow, report: RunReport): Promise<GoodRun["claims"]> {
  const { job } = context;
  const claims = lastGoodRun(feed)?.claims;
  if (!claims || !(await claimsCanEnd(await scopeOf(context), feed))) return claims;
  const renewal = { sourceId: feed.id, ...claims, expires: lifetimeOf(feed) };
  for (let isComplete = false; !isComplete; ) {
    await writeInOwner(context, async (tx) => {
      const last = await renewClaims(tx, renewal, report.renewedUpTo ?? 0);
      [isComplete, report.renewedUpTo] = [last === undefined, last ?? report.renewedUpTo];
      await saveProgress(tx, job, report);
      note(tx, `${job.kind} ${job.id}`);
    });
  }
  return { ...claims, since: job.created_at };
}

async function withdrawUnlisted(context: RunContext, feedId: number, report: RunReport): Promise<void> {
  const { job, signal } = context;
  report.progress.phase = "withdrawing";
  for (let after = report.withdrawnUpTo ?? 0; ; ) {
    signal.throwIfAborted();
    const ids = await staleItems(await scopeOf(context), feedId, job.id, after);
    if (ids.length === 0) break;
    after = ids.at(-1) ?? after;
    await writeInOwner(context, async (tx) => {
      report.withdrawnUpTo = after;
      report.withdrawn = (report.withdrawn ?? 0) + (await withdrawStale(tx, feedId, job.id, ids));
      await saveProgress(tx, job, report);
      note(tx, `${job.kind} ${job.id}`);
    });
  }
  while (await hasStaleLinks(await scopeOf(context), feedId, job.id)) {
    await writeInOwner(context, async (tx) => {
      if (await withdrawStaleLinks(tx, feedId, job.id)) report.progress.done++;
      await saveProgress(tx, job, report);
    });
  }
}

const NOTHING_WITHDRAWN = `The answer does not state its length, and has fewer values than a recent one. It may be cut off, so nothing was withdrawn. If it is whole, run the feed with ${option("force")}.`;

async function applyAnswer(context: RunContext, feed: FeedRow, report: RunReport, force: boolean): Promise<void> {
  const { store, job } = context;
  const options = { ...optionsOf(feed), expires: lifetimeOf(feed) };
  if (report.connector) Object.assign(options, { format: FORMAT_OF_COPY[report.connector], encoding: "utf-8" });
  async function scope(): Promise<Scope> {
    const inOwner = await scopeOf(context);
    await feedWithId(inOwner, feed.id);
    // A feed belongs to no organization, so it must not change an indicator that is private to one.
    return outbound(inOwner);
  }
  if (report.progress.phase !== "withdrawing") {
    const how = {
      options,
      fileName: feed.name,
      viaId: ownViaId(await scope()),
      countsDistinct: true,
      isForWriting: true,
    };
    await withUpload(context, report, how, async (upload) => {
      if (report.connector) checkCopy(upload);
      else if (report.progress.phase === "reading") {
        const maxBytes = (await store.directory()).setting("maxUploadBytes");
        report.shape = await checkAnswer(feed, upload, { force, mayBeCutOff: report.mayBeCutOff, maxBytes });
      }
      await beginWriting(context, report, upload);
      await writeEntries(context, upload, report, { scope, source: { id: feed.id, kind: "feed" }, options });
      if (!force) checkWritten(feed, report);
    });
  }
  if (!report.shape?.mayBePart) return withdrawUnlisted(context, feed.id, report);
  const warning = { text: NOTHING_WITHDRAWN, count: 0, examples: [] };
  await recordProgress(store, job, {
    ...report,
    notes: [warning, ...report.notes.filter(({ text }) => text !== warning.text)],
  });
}

async function runFeed(context: RunContext, feed: FeedRow): Promise<Omit<GoodRun, "at">> {
  const { store, job } = context;
  const { force = false } = job.input;
  const report: RunReport = job.progress ?? { ...emptyReport("downloading"), withdrawn: 0 };
  if (report.progress.phase === "downloading") await fetchFeed(context, feed, report, force);
  const answer = await jobFile(store, job);
  await context.moveTo(answer ? trackOfSize(answer.size) : "light");
  if (answer) await applyAnswer(context, feed, report, force);
  const claims = answer ? { runId: job.id, since: job.created_at } : await renew(context, feed, report);
  const { format, counts, validators = {}, shape } = report;
  return { id: job.id, format, counts, validators, shape, claims };
}

export const feedRunJob = jobKind({
  type: FEED_RUN,
  async run(context) {
    const { job } = context;
    const feed = await feedWithId(await scopeOf(context), job.input.feedId);
    const good = await runFeed(context, feed);
    await write(await scopeOf(context), (tx) => recordRun(tx, job, feed, { ...good, at: tx.now }));
  },
  async onFailure(context, reason) {
    const { job } = context;
    await write(await scopeOf(context), async (tx) =>
      recordRun(tx, job, await feedWithId(tx, job.input.feedId), reason),
    );
  },
});

async function undoFeed(context: RunContext, feedId: number): Promise<void> {
  const scope = () => serverScope(context.store, context.job.owner_id ?? 0, "Undo a feed");
  const report = context.job.progress ?? emptyReport("withdrawing");
  for (let isComplete = false; !isComplete; ) {
    await writeChunk(context, scope, async (tx) => {
      ({ isComplete } = await undoChunk(tx, feedId));
      if (isComplete) await removeSource(tx, feedId);
      else report.progress.done++;
      await saveProgress(tx, context.job, report);
      note(tx, `feed ${feedId}`);
    });
  }
}

export const feedRemovalJob = jobKind({
  type: FEED_REMOVAL,
  async run(context) {
    const { feedId, undo } = context.job.input;
    await (undo ? undoFeed(context, feedId) : withdrawUnlisted(context, feedId, emptyReport("withdrawing")));
    await write(await scopeOf(context), (tx) => dropOldRuns(tx, feedId, 0));
  },
});
