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
export { CLOCK_TOLERANCE, databaseTime, isDue, newestStamp } from "./clock.ts";
export {
  bookkeep,
  newId,
  refreshStatistics,
  scanTables,
  snapshotTables,
  type TableReader,
  type Transaction,
  tables,
} from "./database.ts";
export { itemTotals } from "./health.ts";
export { Memory } from "./memory.ts";
export { digestOf, hashPassword, randomToken, Secrets, sameSecret, verifyPassword } from "./secrets.ts";
export { connectStore, isUpToDate, openStore, requireKey, Store } from "./store.ts";
export { inTurn } from "./turns.ts";
