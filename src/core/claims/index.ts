export { ageChunk, lifetimesOf, setLifetime } from "./ageing.ts";
export { applyDrafts, deleteTargets } from "./drafts/apply.ts";
export { checkNotExcluded } from "./drafts/checks.ts";
export {
  CHUNK_SIZE,
  type ClaimSource,
  defaultWriteOptions,
  type Outcome,
  userSource,
  type WriteOptions,
} from "./drafts/options.ts";
export { addSource, addUserSource, claimedBy, removeSource, renameSource, seriesNamed } from "./sources.ts";
export {
  claimsOn,
  namesOfSources,
  type Override,
  type SourceWord,
  sourceNamesOf,
  type WhoSays,
  whoSays,
  withdrawOverrides,
} from "./who-says.ts";
export {
  dueItems,
  hasStaleLinks,
  refreshChanged,
  refreshItems,
  renewClaims,
  staleItems,
  undoChunk,
  withdrawStale,
  withdrawStaleLinks,
} from "./withdraw.ts";
export { keysOf, type Target } from "./working-set.ts";
