// Adding, changing and removing feeds. A feed is a source, and its runs are jobs in a lane of their own.

import {
  note,
  noteChanges,
  noteSecretChange,
  requireRole,
  type Scope,
  type Tx,
  write,
} from "../../core/access/index.ts";
import { addSource, renameSource } from "../../core/claims/index.ts";
import { awaitJob, enqueue, type Job, type JobType, jobType } from "../../core/jobs/index.ts";
import { newId, tables } from "../../core/storage/index.ts";
import { type FeedRow, toFlag } from "../../db/tables.ts";
import type { Validators } from "../../io/download.ts";
import { isFullAdmin } from "../../values/access.ts";
import { invalid, notFound, Refusal } from "../../values/errors.ts";
import { given } from "../../values/fields.ts";
import { fold, quote } from "../../values/text.ts";
import { formatDuration, type Millis } from "../../values/time.ts";
import { renameInWatches } from "../alerts/index.ts";
import { renameSourceInLists } from "../block-lists/index.ts";
import { changedRequest, newRequest } from "../downloads/index.ts";
import type { ImportOptions, ImportReport } from "../imports/index.ts";
import { checkImportOptions, optionsView } from "../imports/index.ts";
import { type Connector, connectorNamed } from "./peers/connectors.ts";
import { DEFAULT_INTERVAL, type FeedChanges, type NewFeed } from "./settings.ts";

export type { FeedRow };

export const FEED_RUN = jobType<FeedJobInput, RunReport>("feed run");
export const FEED_REMOVAL = jobType<FeedJobInput, RunReport>("feed removal");

export type RunJob = Job<FeedJobInput, RunReport>;

/** What is remembered of an answer, to judge the next one by. */
export interface AnswerShape {
  endsLine: boolean;
  /** The number of values in this answer, followed by the numbers in the few answers before it. */
  recentCounts: number[];
  /** It may have been cut off, so its values are stored, and none is withdrawn. */
  mayBePart?: boolean;
}

export interface RunReport extends ImportReport {
  validators?: Validators;
  mayBeCutOff?: boolean;
  shape?: AnswerShape;
  /** The answer is our copy of what this connector has pulled, and `pullNotes` say what it could not fetch. */
  connector?: Connector;
  pullNotes?: ImportReport["notes"];
  /** The last item whose claims were renewed. */
  renewedUpTo?: number;
  /** The last item that was checked for claims that the feed no longer makes. */
  withdrawnUpTo?: number;
}

export interface FeedJobInput {
  feedId: number;
  force?: boolean;
  scheduled?: boolean;
  /** For a removal: takes back all that the feed brought. Without it, the feed's claims only end. */
  undo?: boolean;
}

export interface GoodRun extends Pick<ImportReport, "format" | "counts"> {
  id: number;
  at: Millis;
  validators: Validators;
  /** Release 0.1 stored neither `shape` nor `claims`. */
  shape?: AnswerShape;
  /** The run that last wrote the feed's claims, and when that run or their last renewal began. */
  claims?: { runId: number; since: Millis };
}

export const lastGoodRun = ({ last_good }: FeedRow): GoodRun | undefined =>
  last_good ? JSON.parse(last_good) : undefined;
export const optionsOf = ({ options }: FeedRow): ImportOptions => JSON.parse(options);

/** Managing feeds needs red clearance, because a feed writes to every indicator that it lists, whatever its labels. */
export function requireManager(scope: Scope): void {
  requireRole(scope, "admin");
  if (!isFullAdmin(scope))
    throw new Refusal("roleTooLow", `Managing feeds needs red clearance in ${quote(scope.owner.name)}.`);
}

export const feedsIn = (scope: Scope) =>
  tables(scope).selectFrom("feed").selectAll().where("owner_id", "=", scope.owner.id);
export const laneOf = (feedId: number) => `feed ${feedId}`;

export const listFeeds = (scope: Scope) => feedsIn(scope).orderBy("name_key").execute();

export async function findFeed(scope: Scope, name: string): Promise<FeedRow> {
  const feed = await feedsIn(scope).where("name_key", "=", fold(name)).executeTakeFirst();
  if (!feed) throw notFound(`no feed ${quote(name)} in ${quote(scope.owner.name)}.`);
  return feed;
}

/** For a run, which must stop once its feed is gone. */
export async function feedWithId(scope: Scope, id: number): Promise<FeedRow> {
  const feed = await feedsIn(scope).where("id", "=", id).executeTakeFirst();
  if (!feed) throw notFound("The feed has been removed.");
  return feed;
}

async function requireFreeName(tx: Tx, name: string, id: number): Promise<void> {
  if (await feedsIn(tx).where("name_key", "=", fold(name)).where("id", "<>", id).executeTakeFirst()) {
    throw invalid(
      `${quote(tx.owner.name)} has a feed ${quote(name)} already. Change that one, or choose another name.`,
    );
  }
}

/** A feed's format may also be a connector. */
const checkOptions = (scope: Scope, options: ImportOptions) =>
  checkImportOptions(scope, connectorNamed(options.format) ? { ...options, format: undefined } : options);

export async function addFeed(
  scope: Scope,
  { name, url, header, every = DEFAULT_INTERVAL, paused, ...options }: NewFeed,
) {
  requireManager(scope);
  const request = newRequest(scope, url, header);
  await checkOptions(scope, options);
  return write(scope, async (tx) => {
    const id = await newId(tx);
    await requireFreeName(tx, name, id);
    await addSource(tx, id, "feed", options.source ?? name);
    const feed: FeedRow = {
      id,
      owner_id: tx.owner.id,
      name,
      name_key: fold(name),
      request,
      options: JSON.stringify(options),
      every,
      paused: toFlag(paused),
      next_run_at: tx.now + every,
      failures: 0,
      last_good: null,
    };
    await tables(tx).insertInto("feed").values(feed).execute();
    note(tx, `feed ${name}`);
    return feed;
  });
}

/** What claims and filters call the feed. */
export const sourceNameOf = (feed: FeedRow) => optionsOf(feed).source ?? feed.name;

/** The group is left out, since it may be hidden from whoever reads the audit trail. */
const auditedSettings = (feed: FeedRow) => ({
  ...optionsView({ ...optionsOf(feed), group: undefined }),
  name: feed.name,
  every: formatDuration(feed.every),
  paused: feed.paused === 1,
});

/** `unset` names the import options to take away. */
export async function changeFeed(
  scope: Scope,
  feedName: string,
  changes: FeedChanges,
  unset: string[],
): Promise<FeedRow> {
  requireManager(scope);
  const { name: newName, url, header, every, paused, ...newOptions } = changes;
  await checkOptions(scope, newOptions);
  return write(scope, async (tx) => {
    const stored = await findFeed(tx, feedName);
    const name = newName ?? stored.name;
    await requireFreeName(tx, name, stored.id);
    const kept = Object.entries(optionsOf(stored)).filter(([option]) => !unset.includes(option));
    const options: ImportOptions = { ...Object.fromEntries(kept), ...given(newOptions) };
    const good = lastGoodRun(stored);
    const feed: FeedRow = {
      ...stored,
      name,
      name_key: fold(name),
      request: changedRequest(tx, stored.request, { url, header }),
      options: JSON.stringify(options),
      every: every ?? stored.every,
      paused: toFlag(paused ?? stored.paused),
      // The change may have repaired a failing feed, so it need not wait out its delay after failures.
      // Claims that expire were timed for the old interval, so a longer one begins only after the next run.
      next_run_at:
        every && !optionsOf(stored).expires
          ? tx.now + every
          : Math.min(stored.next_run_at, tx.now + (every ?? stored.every)),
      // The same content may now read differently, so the next run must fetch it.
      last_good: good ? JSON.stringify({ ...good, validators: {} }) : null,
    };
    await tables(tx).updateTable("feed").set(feed).where("id", "=", feed.id).execute();
    await renameSource(tx, feed.id, options.source ?? name);
    await renameSourceInLists(tx, sourceNameOf(stored), sourceNameOf(feed));
    await renameInWatches(tx, "source", sourceNameOf(stored), sourceNameOf(feed));
    noteChanges(tx, name, auditedSettings(stored), auditedSettings(feed));
    if (url || header) noteSecretChange(tx, name, "address or headers");
    note(tx, `feed ${name}`);
    return feed;
  });
}

export const queueInLane = (tx: Tx, type: JobType<FeedJobInput>, input: FeedJobInput) =>
  enqueue(tx, type, input, { lane: laneOf(input.feedId), track: type === FEED_RUN ? "download" : "light" });

/** Removes the feed. A job then withdraws its claims, after any run that has begun. */
export async function removeFeed(scope: Scope, name: string, undo?: boolean): Promise<void> {
  requireManager(scope);
  const jobId = await write(scope, async (tx) => {
    const { id } = await findFeed(tx, name);
    await tables(tx).deleteFrom("feed").where("id", "=", id).execute();
    note(tx, `feed ${name}`);
    return queueInLane(tx, FEED_REMOVAL, { feedId: id, undo });
  });
  await awaitJob(scope, jobId);
}
