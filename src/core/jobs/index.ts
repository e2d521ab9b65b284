export { creatorScope, type JobContext, type JobKind, readAhead } from "./job.ts";
export {
  addJobErrors,
  createJob,
  findJob,
  type JobError,
  type JobRow,
  jobErrors,
  ownersJobs,
  queueJob,
  saveProgress,
  scopeOfJob,
  tryJob,
} from "./queue.ts";
export { JobRunner } from "./runner.ts";
export { serverScope, serverScopes } from "./server-scope.ts";
