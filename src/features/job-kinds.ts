import type { JobKind } from "../core/jobs/index.ts";
import { arrivalsJob, deliveryJob, watchFollowers } from "./alerts/index.ts";
import { batchJob } from "./batch/index.ts";
import { holdJob, listUpdateJob } from "./block-lists/index.ts";
import { bulkActionJob } from "./bulk-actions/index.ts";
import { dnsJob } from "./dns/index.ts";
import { feedRemovalJob, feedRunJob, feedScheduleJob } from "./feeds/index.ts";
import { clockJob, clockRepairJob } from "./health/index.ts";
import { dryRunJob, importJob, undoJob } from "./imports/index.ts";
import { ownerMetricsJob } from "./metrics/index.ts";
import { reportJob } from "./reports/index.ts";
import { indexingJob } from "./search/index.ts";
import { ageingJob, expiryJob } from "./sources/index.ts";
import { taskDeadlinesJob } from "./tasks/index.ts";
import { trafficFollower, trafficJob } from "./traffic/index.ts";
import { upkeepJob } from "./upkeep/index.ts";
import { warningListRefreshJob } from "./warning-lists/index.ts";

export const jobKinds: readonly JobKind[] = [
  batchJob,
  importJob,
  dryRunJob,
  undoJob,
  bulkActionJob,
  feedRunJob,
  feedRemovalJob,
  feedScheduleJob,
  expiryJob,
  ageingJob,
  warningListRefreshJob,
  reportJob,
  ownerMetricsJob,
  listUpdateJob,
  holdJob,
  indexingJob,
  arrivalsJob([...watchFollowers, trafficFollower]),
  trafficJob,
  deliveryJob,
  dnsJob,
  upkeepJob,
  taskDeadlinesJob,
  clockJob,
  clockRepairJob,
];
