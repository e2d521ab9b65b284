export { dryRunJob } from "./dry-run-job.ts";
export { textOfFile } from "./file-text.ts";
export { importJob } from "./import-job.ts";
export {
  checkImportOptions,
  findImport,
  IMPORT,
  type ImportInput,
  recordProgress,
  rejectionsOf,
  reportOf,
} from "./imports.ts";
export { emptyReport, type ImportOptions, type ImportReport, importFields, totalOf } from "./options.ts";
export { importRoutes } from "./routes.ts";
export { undoJob } from "./undo-job.ts";
export { beginWriting, type ReadUpload, withUpload } from "./upload.ts";
export { jobView, optionsView } from "./views.ts";
export { writeEntries } from "./write-entries.ts";
