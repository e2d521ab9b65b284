import type { JobKind } from "../core/jobs/job.ts";
import { batchJob } from "./batch/job.ts";
import { dnsJob } from "./dns/job.ts";
import { feedRemovalJob, feedRunJob } from "./feeds/run.ts";
import { expiryJob, feedScheduleJob } from "./feeds/schedule.ts";
import { dryRunJob, importJob } from "./imports/import-job.ts";
import { undoJob } from "./imports/undo-job.ts";
import { ownerMetricsJob } from "./metrics/job.ts";
import { reportJob } from "./reports/job.ts";
import { taskDeadlinesJob } from "./tasks/job.ts";
import { upkeepJob } from "./upkeep/job.ts";

export const jobKinds: readonly JobKind[] = [
  batchJob,
  importJob,
  dryRunJob,
  undoJob,
  feedRunJob,
  feedRemovalJob,
  feedScheduleJob,
  expiryJob,
  reportJob,
  ownerMetricsJob,
  dnsJob,
  upkeepJob,
  taskDeadlinesJob,
];
