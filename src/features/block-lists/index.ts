export { type BlockList, listWithToken, PULL_PATH, rotateList } from "./definitions.ts";
export { followList, taxiiLists } from "./follow.ts";
export { holdJob } from "./held.ts";
export { listUpdateJob } from "./job.ts";
export { feedFile } from "./misp-feed/files.ts";
export { countListed, countListedThrough, deletionReport, forecastRemovals, reportingRemovals } from "./removals.ts";
export {
  checkNoListAvoids,
  removeTypeFromLists,
  renameSourceInLists,
  renameTagInLists,
  renameTypeInLists,
  renameWarningListInLists,
} from "./renames.ts";
export { blockListRoutes } from "./routes.ts";
export { screen } from "./rules/safeguards.ts";
export { Deletion, ListForecast } from "./schema.ts";
export { entityTagOf, listText } from "./text/serve.ts";
export { readList } from "./unsaved.ts";
