export { blobSource, dropAbandonedBlobs, type StoredBlob, withStagedBlob } from "./blobs.ts";
export { databaseTime, isDue, newestStamp } from "./clock.ts";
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
export { connectStore, isUpToDate, openStore, Store } from "./store.ts";
export { inTurn } from "./turns.ts";
