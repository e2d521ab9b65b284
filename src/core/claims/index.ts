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
  type Claim,
  claimedBy,
  claimsOn,
  dueClaims,
  endClaims,
  expireClaims,
  staleClaims,
} from "./sources.ts";
export { undoChunk } from "./undo.ts";
export { keysOf } from "./working-set.ts";
