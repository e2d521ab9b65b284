export {
  type BatchFile,
  type BatchJob,
  batchFileLimits,
  createBatch,
  findBatch,
  requireBatchAllowed,
  scopeOfBatch,
  uploadBatch,
} from "./batches.ts";
export { batchJob } from "./job.ts";
export {
  type BatchInput,
  type BatchProgress,
  type BatchSettings,
  batchSettings,
  errorCount,
  noProgress,
  successCount,
} from "./settings.ts";
