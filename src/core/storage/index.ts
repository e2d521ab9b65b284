export {
  attachBlob,
  blobSource,
  dropAbandonedBlobs,
  dropBlob,
  findBlob,
  replaceContent,
  type StoredBlob,
  withStagedBlob,
} from "./blobs.ts";
export { itemTotals, pendingJobs } from "./health.ts";
export { BoundedMap, Memory } from "./memory.ts";
export { digestOf, hashPassword, randomToken, Secrets, sameSecret, verifyPassword } from "./secrets.ts";
export { openStore, requireKey, Store } from "./store.ts";
