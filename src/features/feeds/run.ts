// One run of a feed: download, check, write, and only then withdraw what is no longer listed.

import { note, outbound, type Scope, write } from "../../core/access/index.ts";
import {
  hasStaleLinks,
  lifetimesOf,
  removeSource,
  staleItems,
  undoChunk,
  withdrawStale,
  withdrawStaleLinks,
} from "../../core/claims/index.ts";
import type { JobContext } from "../../core/jobs/index.ts";
import { attachJobFile, dropJobFile, jobFile, jobKind, saveProgress, serverScope } from "../../core/jobs/index.ts";
import { type StoredBlob, withStagedBlob } from "../../core/storage/index.ts";
import { download } from "../../io/download.ts";
import { isPublicAddress } from "../../io/public-address.ts";
import { invalid, Refusal } from "../../values/errors.ts";
import { option } from "../../values/options.ts";
import { SECOND } from "../../values/time.ts";
import {
  beginWriting,
  emptyReport,
  type ReadUpload,
  recordProgress,
  totalOf,
  withUpload,
  writeEntries,
} from "../imports/index.ts";
import {
  dropOldRuns,
  FEED_REMOVAL,
  FEED_RUN,
  type FeedJobInput,
  type FeedRow,
  feedWithId,
  lastGoodRun,
  optionsOf,
  type RunReport,
  recordRun,
  requestOf,
} from "./feeds.ts";

type RunContext = JobContext<FeedJobInput, RunReport>;

const NOTHING_CHANGED = "Nothing was changed.";
const scopeOf = ({ store, job }: RunContext) => serverScope(store, job.owner_id ?? 0, "Run a feed");

const claimsCanEnd = async (scope: Scope, feed: FeedRow) =>
  optionsOf(feed).expires !== undefined || (await lifetimesOf(scope)).size > 0;

/** Leaves the job with a file to read, unless the feed is as it was and nothing needs renewing. */
async function fetchFeed(context: RunContext, feed: FeedRow, report: RunReport, force: boolean): Promise<void> {
  const { store, job, signal } = context;
  const [scope, good] = [await scopeOf(context), lastGoodRun(feed)];
  // Claims that expire must be renewed even when the feed has not changed, so its last content is read again.
  const mustRenew = await claimsCanEnd(scope, feed);
  const kept = good && mustRenew ? await jobFile(store, good) : undefined;
  const allowsPrivate = scope.directory.setting("feedsAllowPrivate");
  const request = {
    ...requestOf(store, feed),
    subject: "The feed",
    trustsProxy: allowsPrivate || scope.directory.setting("feedsTrustProxy"),
    validators: force || (mustRenew && !kept) ? {} : (good?.validators ?? {}),
    mayReach: (address: string) => allowsPrivate || isPublicAddress(address),
    maxBytes: scope.directory.setting("maxUploadBytes"),
    timeLimit: scope.directory.setting("maxFeedSeconds") * SECOND,
    signal,
  };
  await recordProgress(store, job, report);
  await download(request, ({ validators, body }) => {
    const save = (blob?: StoredBlob) =>
      write(scope, async (tx) => {
        Object.assign(report, { validators, notModified: !body, progress: { phase: "reading", done: 0 } });
        if (blob) await attachJobFile(tx, job, blob);
        else
          Object.assign(report, { format: good?.format, counts: good?.counts, unchanged: totalOf(good?.counts ?? {}) });
        await saveProgress(tx, job, report);
        note(tx, `${job.kind} ${job.id}`);
      });
    return body ? withStagedBlob(store, body, save) : save(kept);
  });
}

/** A feed that is broken seldom says so: it sends a login page, nothing, or a part of itself. */
function checkContent(feed: FeedRow, { survey, total }: ReadUpload, force: boolean): void {
  const { format, firstFailure, distinct } = survey;
  if (format === "html" && !optionsOf(feed).format && !force) {
    throw invalid(
      `The feed answered with an HTML page, not with indicators. ${NOTHING_CHANGED} If the page is the feed, use ${option("format", "html")}.`,
    );
  }
  if (firstFailure && !survey.hasSeveralFiles) throw invalid(firstFailure);
  if (force) return;
  const refusal = (cause: string) =>
    invalid(`${cause} ${NOTHING_CHANGED} If that is right, run it with ${option("force")}.`);
  // The values of a file that cannot be read would be withdrawn.
  if (firstFailure) throw refusal(firstFailure);
  if (total === 0) throw refusal(survey.whyNothing("The feed's answer"));
  if (format === "prose" && (lastGoodRun(feed)?.format ?? "prose") !== "prose" && !optionsOf(feed).format) {
    throw refusal("The feed answered with running text, such as a notice, in place of its usual format.");
  }
  const before = totalOf(lastGoodRun(feed)?.counts ?? {});
  if (distinct < before / 2) {
    throw refusal(`The feed lists ${distinct} of the ${before} values that it had: under half of its last run.`);
  }
}

async function withdrawUnlisted(context: RunContext, feedId: number, report: RunReport): Promise<void> {
  const { job, signal } = context;
  report.progress.phase = "withdrawing";
  for (let after = 0; ; ) {
    signal.throwIfAborted();
    const scope = await scopeOf(context);
    const ids = await staleItems(scope, feedId, job.id, after);
    if (ids.length === 0) break;
    after = ids.at(-1) ?? after;
    await write(scope, async (tx) => {
      report.withdrawn = (report.withdrawn ?? 0) + (await withdrawStale(tx, feedId, job.id, ids));
      await saveProgress(tx, job, report);
      note(tx, `${job.kind} ${job.id}`);
    });
  }
  while (await hasStaleLinks(await scopeOf(context), feedId, job.id)) {
    signal.throwIfAborted();
    await write(await scopeOf(context), (tx) => withdrawStaleLinks(tx, feedId, job.id));
  }
}

async function runFeed(context: RunContext, feed: FeedRow, force: boolean): Promise<RunReport> {
  const { store, job } = context;
  const report: RunReport = job.progress ?? { ...emptyReport("downloading"), withdrawn: 0 };
  if (report.progress.phase === "downloading") await fetchFeed(context, feed, report, force);
  if (!(await jobFile(store, job))) return report;

  const options = optionsOf(feed);
  async function scope(): Promise<Scope> {
    const inOwner = await scopeOf(context);
    await feedWithId(inOwner, feed.id);
    // A feed belongs to no organization, so it has no say over what is private to one.
    return outbound(inOwner);
  }
  if (report.progress.phase !== "withdrawing") {
    await withUpload(context, report, { options, fileName: feed.name, countsDistinct: true }, async (upload) => {
      if (report.progress.phase === "reading") checkContent(feed, upload, force);
      await beginWriting(context, report, upload);
      await writeEntries(context, upload, report, { scope, source: { id: feed.id, kind: "feed" }, options });
    });
  }
  await withdrawUnlisted(context, feed.id, report);
  return report;
}

export const feedRunJob = jobKind({
  type: FEED_RUN,
  keepFile: true,
  async run(context) {
    const { id, input } = context.job;
    const { feedId, force = false } = input;
    const feed = await feedWithId(await scopeOf(context), feedId);
    try {
      const { format, counts, validators = {} } = await runFeed(context, feed, force);
      await write(await scopeOf(context), async (tx) => {
        await recordRun(tx, feed, { id, at: tx.now, format, counts, validators });
        if (!(await claimsCanEnd(tx, feed))) await dropJobFile(tx, { id });
      });
    } catch (error) {
      if (error instanceof Refusal) await write(await scopeOf(context), (tx) => recordRun(tx, feed));
      throw error;
    }
  },
});

async function undoFeed(context: RunContext, feedId: number): Promise<void> {
  for (let isComplete = false; !isComplete; ) {
    context.signal.throwIfAborted();
    await write(await serverScope(context.store, context.job.owner_id ?? 0, "Undo a feed"), async (tx) => {
      ({ isComplete } = await undoChunk(tx, feedId));
      if (isComplete) await removeSource(tx, feedId);
      await saveProgress(tx, context.job, emptyReport("withdrawing"));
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
