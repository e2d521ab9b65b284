// Starts the runs of feeds as they come due.

import { write } from "../../core/access/index.ts";
import { jobKind, jobType, serverScope } from "../../core/jobs/index.ts";
import { SECOND } from "../../values/time.ts";
import { dueFeeds, scheduleRun } from "./run-records.ts";

export const feedScheduleJob = jobKind({
  type: jobType("feed schedule"),
  every: 3 * SECOND,
  async run({ store }) {
    for (const { id, owner_id } of await dueFeeds(store)) {
      await write(await serverScope(store, owner_id, "Start a feed's scheduled run"), (tx) => scheduleRun(tx, id));
    }
  },
});
