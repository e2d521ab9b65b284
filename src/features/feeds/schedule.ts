// What happens because time passes: feeds come due, and claims expire.

import { write } from "../../core/access/index.ts";
import { dueClaims, expireClaims } from "../../core/claims/index.ts";
import { jobKind, jobType, serverScope } from "../../core/jobs/index.ts";
import { groupBy } from "../../values/items.ts";
import { SECOND } from "../../values/time.ts";
import { dueFeeds, scheduleRun } from "./feeds.ts";

export const feedScheduleJob = jobKind({
  type: jobType("feed schedule"),
  every: 3 * SECOND,
  async run({ store }) {
    for (const { id, owner_id } of await dueFeeds(store)) {
      await write(await serverScope(store, owner_id, "Start a feed's scheduled run"), (tx) => scheduleRun(tx, id));
    }
  },
});

export const expiryJob = jobKind({
  type: jobType("expiry"),
  every: 3 * SECOND,
  async run({ store, signal }) {
    for (let hasEnded = true; hasEnded; ) {
      signal.throwIfAborted();
      hasEnded = false;
      for (const [ownerId, due] of groupBy(await dueClaims(store), ({ owner_id }) => owner_id)) {
        const ended = await write(await serverScope(store, ownerId, "Expire claims"), (tx) => expireClaims(tx, due));
        hasEnded ||= ended > 0;
      }
    }
  },
});
