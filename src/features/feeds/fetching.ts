// The first step of a feed's run: its answer becomes the job's file.

import { note, type Scope, type Tx, write } from "../../core/access/index.ts";
import { lifetimesOf } from "../../core/claims/index.ts";
import type { JobContext } from "../../core/jobs/index.ts";
import { attachJobFile, saveProgress, serverScope } from "../../core/jobs/index.ts";
import { type StoredBlob, withStagedBlob } from "../../core/storage/index.ts";
import { type Download, StatusRefusal } from "../../io/download.ts";
import { fetchFrom } from "../downloads/index.ts";
import { recordProgress, totalOf } from "../imports/index.ts";
import { type FeedJobInput, type FeedRow, lastGoodRun, optionsOf, type RunReport } from "./feeds.ts";
import { dropCopy } from "./peers/copy.ts";
import { connectorOf, hasManifest, pull } from "./peers/pull.ts";

export type RunContext = JobContext<FeedJobInput, RunReport>;

export const scopeOf = ({ store, job }: RunContext) => serverScope(store, job.owner_id ?? 0, "Run a feed");

export const claimsCanEnd = async (scope: Scope, feed: FeedRow) =>
  optionsOf(feed).expires !== undefined || (await lifetimesOf(scope)).size > 0;

/** Downloads the feed into the job's file. If the feed has not changed, the job gets no file. */
export async function fetchFeed(context: RunContext, feed: FeedRow, report: RunReport, force: boolean): Promise<void> {
  const { store, job, signal } = context;
  const [scope, good] = [await scopeOf(context), lastGoodRun(feed)];
  // A failed run may have rewritten some claims, and renewing the last good run's claims would miss those. The feed is
  // then fetched in full.
  const cannotRenew = (!good?.claims || feed.failures > 0) && (await claimsCanEnd(scope, feed));
  const known = force || cannotRenew || good?.shape?.mayBePart ? {} : (good?.validators ?? {});
  await recordProgress(store, job, report);
  // A download only streams to the database, so no two crashes during one are taken to have the same cause.
  await context.reached(`downloading ${job.lease}`);
  const commit = (work: (tx: Tx) => Promise<void>) =>
    write(scope, async (tx) => {
      await work(tx);
      await saveProgress(tx, job, report);
      note(tx, `${job.kind} ${job.id}`);
    });
  function keep({ validators, body, mayBeCutOff }: Omit<Download, "header">): Promise<void> {
    const save = (blob?: StoredBlob) =>
      commit(async (tx) => {
        Object.assign(report, { validators, mayBeCutOff, notModified: !body, progress: { phase: "reading", done: 0 } });
        if (!report.connector) await dropCopy(tx, feed.id);
        if (blob) return attachJobFile(tx, job, blob);
        const { format, counts = {}, shape } = good ?? {};
        Object.assign(report, { format, counts, shape, unchanged: totalOf(counts) });
      });
    return body ? withStagedBlob(store, body, save) : save();
  }
  /** False if the address turns out to be the folder of a MISP feed. Such a folder shows a page, or nothing. */
  async function fetchFile(): Promise<boolean> {
    const isFolder = async (isNoFile: boolean) => isNoFile && !good && (await hasManifest(scope, feed, signal));
    try {
      return await fetchFrom(
        scope,
        { subject: "The feed", request: feed.request, validators: known, signal },
        async (answer) => {
          if (await isFolder(/html/.test(answer.header("content-type") ?? ""))) return false;
          await keep(answer);
          return true;
        },
      );
    } catch (error) {
      if (await isFolder(error instanceof StatusRefusal && [403, 404].includes(error.status))) return false;
      throw error;
    }
  }
  report.connector = await connectorOf(scope, feed);
  if (!report.connector && (await fetchFile())) return;
  report.connector ??= "misp-feed";
  const run = { id: job.id, force };
  const { answer, notes } = await pull({ scope, feed, connector: report.connector, run, known, signal, commit });
  report.pullNotes = notes;
  await keep(answer);
}
