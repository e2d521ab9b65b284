export { type BackupSummary, backUp, openBackup, restore } from "./backup.ts";
export { CHECKS, examine, recount } from "./doctor.ts";
export {
  pruneAudit,
  pruneFinishedJobs,
  pruneHistory,
  pruneJobsWithoutFile,
  pruneTombstones,
} from "./retention.ts";
