import type { JobKind } from "../../core/jobs/job.ts";
import { dropAbandonedBlobs } from "../../core/storage/blobs.ts";
import { pruneAudit, pruneFinishedJobs, pruneJobsWithoutFile, pruneTombstones } from "../../core/upkeep/retention.ts";
import { HOUR, parseDuration } from "../../values/time.ts";

// The audit trail goes first, since it keeps tombstones alive.
const PRUNINGS = [
  ["auditRetention", pruneAudit],
  ["tombstoneRetention", pruneTombstones],
  ["jobRetention", pruneFinishedJobs],
  ["emptyJobRetention", pruneJobsWithoutFile],
] as const;

export const upkeepJob: JobKind = {
  name: "upkeep",
  every: HOUR,
  async run({ store, signal }) {
    await dropAbandonedBlobs(store.engine);
    const directory = await store.directory();
    for (const [setting, prune] of PRUNINGS) {
      const retention = parseDuration(directory.setting(setting));
      if (retention === undefined) continue;
      const before = Date.now() - retention;
      while (await prune(store.engine, before)) signal.throwIfAborted();
    }
  },
};
