export { writeChunk, writeChunks } from "./chunks.ts";
export { attachJobFile, dropJobFile, jobFile, writeJobFile } from "./files.ts";
export {
  creatorScope,
  type Job,
  type JobContext,
  type JobKind,
  type JobType,
  jobKind,
  jobType,
  readAhead,
} from "./job.ts";
export { saveProgress, showProgress } from "./leases.ts";
export {
  addJobErrors,
  awaitJob,
  busyLanes,
  findJob,
  type JobError,
  jobErrors,
  listJobs,
  ownersJobs,
  reviseJob,
  scopeOfJob,
  tryJob,
} from "./owners-jobs.ts";
export {
  createJob,
  enqueue,
  type JobRow,
  queueJob,
  stopJob,
} from "./queue.ts";
export { JobRunner } from "./runner.ts";
export { serverScope, serverScopes } from "./server-scope.ts";
export { type Track, trackOfSize } from "./tracks.ts";
export { pendingJobs, recurringProgress, troubledJobs } from "./watching.ts";
