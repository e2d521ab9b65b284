import { type Store, tables } from "../../core/storage/index.ts";
import { MINUTE, type Millis } from "../../values/time.ts";
import { type FeedRow, lastGoodRun } from "./feeds.ts";

/** Whether two fetches in a row have been missed. The minute is for the second one to finish. */
export const isStale = (fetchedAt: Millis, every: number, now: Millis) => now - fetchedAt > 2 * every + MINUTE;

export function isFeedStale(feed: FeedRow, now: Millis): boolean {
  if (feed.paused) return false;
  const good = lastGoodRun(feed);
  // A feed that has never been fetched was added one interval before its first run was due.
  return good
    ? isStale(good.at, feed.every, now)
    : feed.failures > 1 || isStale(feed.next_run_at - feed.every, feed.every, now);
}

/** In every owner. */
export async function staleFeeds(store: Store, now: Millis) {
  const feeds = await tables(store).selectFrom("feed").selectAll().orderBy("id").execute();
  return feeds
    .filter((feed) => isFeedStale(feed, now))
    .map((feed) => ({ ownerId: feed.owner_id, name: feed.name, fetchedAt: lastGoodRun(feed)?.at }));
}
