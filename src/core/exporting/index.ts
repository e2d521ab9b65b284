export { recordsAround } from "./around.ts";
export { recogniseOwnGroups } from "./echoes.ts";
export { exportRecords } from "./export.ts";
export { type ExportChoice, selectForExport } from "./selection.ts";
