export { applyDrafts, deleteTargets, type Target } from "./apply.ts";
export { checkNotExcluded } from "./indicator.ts";
export {
  CHUNK_SIZE,
  type ClaimSource,
  defaultWriteOptions,
  type Outcome,
  userSource,
  type WriteOptions,
} from "./options.ts";
export {
  addSource,
  addUserSource,
  type Claim,
  claimedBy,
  claimsOn,
  dueClaims,
  endClaims,
  expireClaims,
  removeSource,
  renameSource,
  staleClaims,
} from "./sources.ts";
export { undoChunk } from "./undo.ts";
export { keysOf } from "./working-set.ts";
