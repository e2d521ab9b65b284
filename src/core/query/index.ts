export { type AuditEntry, instanceAudit, itemHistory, ownerAudit } from "./audit.ts";
export { blockShapes, hostLengths, itemsWithKeys, type KeyedItem } from "./by-key.ts";
export { type Change, readChanges } from "./changes.ts";
export {
  addedSince,
  allOf,
  anyOf,
  hasAnyTag,
  hasIdAmong,
  hasIdBelow,
  hasLevelUpTo,
  isActive,
  isMalicious,
  isNotPrivate,
  isOfKind,
  meetsEach,
  not,
  tagIdsNamed,
} from "./conditions.ts";
export { listDeleted } from "./deleted.ts";
export {
  type FilterTable,
  filter,
  filterConditions,
  flagField,
  nameColumn,
  numberColumn,
  readFilters,
  textField,
  timeField,
  toConditions,
  type ValueTest,
} from "./filtering.ts";
export { deletionsKeptAfter } from "./forgotten.ts";
export { checkGeoDatabases, geoFilters, geographyOf } from "./geography.ts";
export { huntedValues, idsPassing } from "./hunting.ts";
export { indicatorFilters, selectIndicators } from "./indicator-filters.ts";
export {
  columnChunks,
  highestLevel,
  itemChunks,
  type Listing,
  listItems,
  listRows,
  type Selection,
  walkColumns,
} from "./listing.ts";
export { talliesSince } from "./metric-tallies.ts";
export { type ChangeFilter, changesAfter, divideWindow, PART_SIZE, publishedWithIds, readPart } from "./published.ts";
export { isSourceName } from "./source-filters.ts";
export { claimSets, judgedClaims, type Share, valuesChangedAfter } from "./source-shares.ts";
export { indicatorTotals, privateHolder } from "./totals.ts";
