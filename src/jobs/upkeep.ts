import { HOUR } from "../model/time.ts";
import { dropAbandonedBlobs } from "../store/blobs.ts";
import type { JobKind } from "./job.ts";

export const upkeepJob: JobKind = {
  name: "upkeep",
  every: HOUR,
  run: ({ store }) => dropAbandonedBlobs(store.engine),
};
