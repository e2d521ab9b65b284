export { type Preview, previewPublication } from "./preview.ts";
export { countPublished, findPublication, listPublications, type Publication, packageText } from "./publications.ts";
export { type Outcome, publish } from "./publish.ts";
export { renameLabelInPublications, renameTagInPublications } from "./renames.ts";
export type { Candidate } from "./snapshots.ts";
export { forecastWithdrawal, withdrawPublication } from "./withdrawal.ts";
