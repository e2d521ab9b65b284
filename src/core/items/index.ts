export { setLink } from "./associations.ts";
export { removeHash } from "./file-hashes.ts";
export { requireDocumentStorage, storeOriginal, tryGroupFile, uploadGroupFile } from "./group-files.ts";
export { createGroup, groupFilters, tryGroupWithXid, updateGroup } from "./groups.ts";
export {
  type BriefItem,
  createIndicator,
  type DescribedItem,
  describedChunks,
  findShown,
  listDescribed,
  ownersHolding,
  storedValue,
  updateIndicator,
} from "./indicators.ts";
export {
  addTlpLabels,
  countsOfOwner,
  forgetOwner,
  ownerHoldingType,
  ownerWithUnfitValue,
  someAttribute,
} from "./instance-wide.ts";
export { deleteItem, requireWithin, scopeHolding } from "./items.ts";
export { actedOnBy, assetsOf, linkedTo, sharingGroupWith } from "./links.ts";
export {
  deleteMany,
  type Skipped,
  setActiveOfMany,
  setLabelOfMany,
  setLinkOfMany,
  setTagsOfMany,
} from "./many-items.ts";
export {
  addPlainItem,
  changePlainItem,
  createPlainItem,
  ownersWithDueItems,
  updatePlainItem,
  wakeItems,
} from "./plain-items.ts";
