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
export {
  addJobErrors,
  awaitJob,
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
  saveProgress,
} from "./queue.ts";
export { JobRunner } from "./runner.ts";
export { serverScope, serverScopes } from "./server-scope.ts";
