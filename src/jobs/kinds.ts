import { batchJob } from "./batch.ts";
import type { JobKind } from "./job.ts";
import { upkeepJob } from "./upkeep.ts";

export const jobKinds: readonly JobKind[] = [batchJob, upkeepJob];
