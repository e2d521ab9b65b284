import { dropOrphanedMatches, pruneAlerts } from "../../core/alerts/index.ts";
import { type JobContext, jobKind, jobType, serverScopes } from "../../core/jobs/index.ts";
import { dropUnusedMembers, pruneListHistory } from "../../core/kept-lists/index.ts";
import { dropOldReceipts } from "../../core/routes/index.ts";
import { dropAbandonedBlobs } from "../../core/storage/index.ts";
import { forgetOldTraffic, tryNetwork } from "../../core/traffic/index.ts";
import {
  pruneAudit,
  pruneFinishedJobs,
  pruneHistory,
  pruneJobsWithoutFile,
  pruneTombstones,
} from "../../core/upkeep/index.ts";
import { HOUR, parseDuration } from "../../values/time.ts";
import { FEED_RUN } from "../feeds/index.ts";
import { cautiousNow } from "../health/index.ts";
import { IMPORT } from "../imports/index.ts";

// The audit trail is pruned first, since a tombstone is kept as long as the trail mentions its item.
const PRUNINGS = [
  ["auditRetention", pruneAudit],
  ["auditRetention", pruneHistory],
  ["tombstoneRetention", pruneTombstones],
  ["listHistoryRetention", pruneListHistory],
  ["alertRetention", pruneAlerts],
  // Imports are kept, since an undo needs the import's job. Feed runs are kept, since each feed drops its own old runs.
  ["jobRetention", pruneFinishedJobs([IMPORT.name, FEED_RUN.name])],
  ["emptyJobRetention", pruneJobsWithoutFile],
] as const;

async function pruneTraffic(context: JobContext): Promise<void> {
  const directory = await context.store.directory();
  const retention = parseDuration(directory.setting("trafficRetention"));
  if (retention === undefined) return;
  const before = (await cautiousNow(context.store)) - retention;
  for await (const scope of serverScopes(context, [...directory.owners.keys()], "Forget old traffic")) {
    const network = tryNetwork(scope, scope.owner.id);
    if (network) await forgetOldTraffic(network, before, context.signal);
  }
}

export const upkeepJob = jobKind({
  type: jobType("upkeep"),
  every: HOUR,
  async run(context) {
    const { store, signal } = context;
    await dropAbandonedBlobs(store);
    await dropOldReceipts(store);
    while (await dropUnusedMembers(store)) signal.throwIfAborted();
    while (await dropOrphanedMatches(store)) signal.throwIfAborted();
    const directory = await store.directory();
    for (const [setting, prune] of PRUNINGS) {
      const retention = parseDuration(directory.setting(setting));
      if (retention === undefined) continue;
      const before = (await cautiousNow(store)) - retention;
      while (await prune(store, before)) signal.throwIfAborted();
    }
    await pruneTraffic(context);
  },
});
