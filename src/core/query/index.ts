export { type AuditEntry, instanceAudit, itemHistory, ownerAudit } from "./audit.ts";
export { type Change, readChanges } from "./changes.ts";
export { listDeleted } from "./deleted.ts";
export {
  compare,
  type FilterTable,
  filter,
  filterConditions,
  flagField,
  nameColumn,
  numberColumn,
  readFilters,
  timeField,
  toConditions,
} from "./filtering.ts";
export { deletionsKeptAfter } from "./forgotten.ts";
export { checkGeoDatabases, geoFilters, geographyOf } from "./geography.ts";
export { indicatorFilters, selectIndicators } from "./indicator-filters.ts";
export {
  columnChunks,
  highestLevel,
  inChunks,
  itemChunks,
  type Listing,
  listItems,
  listRows,
  type Selection,
  selectedItems,
} from "./listing.ts";
export { talliesSince } from "./metric-tallies.ts";
export { type ChangeFilter, changesAfter, divideWindow, readPart } from "./published.ts";
