// Tries an owner's watches on what has changed. A watch sees everything, and its alerts are judged when they are read.
import { setImmediate as nextTurn } from "node:timers/promises";
import { itemsWithIds, type Scope, type Tx } from "../../../core/access/index.ts";
import { type Arrived, addWatchMatches, changedWithin, isNewToWatch } from "../../../core/alerts/index.ts";
import { addedSince, hasIdAmong, isActive } from "../../../core/query/index.ts";
import { countDue } from "../../../core/search/index.ts";
import { bookkeep, tables } from "../../../core/storage/index.ts";
import type { WatchRow } from "../../../db/tables.ts";
import { invalid, Refusal } from "../../../values/errors.ts";
import { stampToMillis } from "../../../values/time.ts";
import type { Follower, News } from "../arrivals.ts";
import { filterTests, hasWords, idsFitting, phrasesOf, proofOf, textsWithWords } from "./criteria.ts";
import { FOLLOWERS, watchesIn } from "./watches.ts";

const IDS_AT_ONCE = 5000;

async function* byFilters(news: News, id: number, filters: string): AsyncGenerator<Arrived[]> {
  const { scope, until } = news;
  const { conditions, passes, isUnstamped } = await filterTests(scope, filters);
  if (!isUnstamped) {
    for await (const chunk of changedWithin(scope, news, ["indicator"], [...conditions, isNewToWatch(id)]))
      yield chunk.filter(passes);
    return;
  }
  // An indicator can join a group without getting a new stamp, so all that fit are looked at. They count as changed now.
  const ids = await idsFitting(scope, filters, [isNewToWatch(id)]);
  for (let at = 0; at < ids.length; at += IDS_AT_ONCE)
    yield (await itemsWithIds(scope, ids.slice(at, at + IDS_AT_ONCE))).map((item) => ({
      ...item,
      changed_at: item.changed_at > news.after ? item.changed_at : until,
    }));
}

async function* byWords(news: News, { id, created_at }: WatchRow, words: string): AsyncGenerator<Arrived[]> {
  const [{ scope }, phrases] = [news, phrasesOf(words)];
  const ids = await textsWithWords(scope, words);
  if (ids.length > 0)
    yield* changedWithin(scope, news, ["group", "task", "victim"], [hasIdAmong(scope, ids), isNewToWatch(id)]);
  // A value never changes, so one that is older than the watch had the words already.
  const isNew = [isActive, addedSince(created_at), isNewToWatch(id)];
  for await (const chunk of changedWithin(scope, news, ["indicator"], isNew))
    yield chunk.filter(({ name }) => hasWords(name, phrases));
}

async function remember(tx: Tx, watch: WatchRow, items: readonly Arrived[]): Promise<void> {
  const stored = await watchesIn(tx).where("id", "=", watch.id).executeTakeFirst();
  if (!stored) throw invalid("The watch has been removed.");
  // This is not a `Refusal`, so the check is made again with the watch as it is now.
  if (stored.name !== watch.name || stored.level !== watch.level || stored.created_at !== watch.created_at)
    throw new Error("A watch was changed while it was being checked.");
  const ids = items.map(({ id }) => id);
  await addWatchMatches(tx, watch.id, ids);
}

async function checkWatch(news: News, watch: WatchRow): Promise<void> {
  const { id, name, level, filters, words } = watch;
  const alert = { kind: "watch", key: `${id}`, subject: name, level, proof: proofOf(news.scope, watch) } as const;
  for await (const items of words === null ? byFilters(news, id, filters ?? "") : byWords(news, watch, words)) {
    news.signal.throwIfAborted();
    if (items.length > 0) await news.raise(alert, items, (tx) => remember(tx, watch, items));
    await nextTurn();
  }
}

async function recordProblem({ store }: Scope, watch: WatchRow, problem: string | null): Promise<void> {
  if (problem === watch.problem) return;
  await bookkeep(store, (tx) => tables(tx).updateTable("watch").set({ problem }).where("id", "=", watch.id).execute());
}

/** A watch whose filter no longer works, as when its geography database is gone, says so and stops no other. */
async function checkWatches(news: News, column: "filters" | "words"): Promise<void> {
  for (const watch of await watchesIn(news.scope).where(column, "is not", null).orderBy("id").execute()) {
    const problem = await checkWatch(news, watch).catch((error) => {
      if (error instanceof Refusal && error.kind === "invalid") return error.message;
      throw error;
    });
    await recordProblem(news.scope, watch, problem ?? null);
  }
}

export const watchFollowers: Follower[] = [
  { name: FOLLOWERS.filters, check: (news) => checkWatches(news, "filters") },
  {
    name: FOLLOWERS.words,
    check: (news) => checkWatches(news, "words"),
    // The words of a file are known only once it has been read for the search index.
    isComplete: async ({ scope, after }) => (await countDue(scope, stampToMillis(after))) === 0,
  },
];
