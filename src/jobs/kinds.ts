import { batchJob } from "./batch.ts";
import { dnsJob } from "./dns.ts";
import { expiryJob, feedScheduleJob } from "./intake/clock.ts";
import { feedRemovalJob, feedRunJob } from "./intake/feed-run.ts";
import { dryRunJob, importJob } from "./intake/import.ts";
import { undoJob } from "./intake/undo.ts";
import type { JobKind } from "./job.ts";
import { ownerMetricsJob } from "./owner-metrics.ts";
import { reportJob } from "./reports.ts";
import { taskDeadlinesJob } from "./task-deadlines.ts";
import { upkeepJob } from "./upkeep.ts";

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
