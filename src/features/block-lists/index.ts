export { type BlockList, listWithToken, PULL_PATH } from "./definitions.ts";
export { followList, taxiiLists } from "./follow.ts";
export { listUpdateJob } from "./job.ts";
export { deletionReport, forecastRemovals, type Plan, reportingRemovals } from "./removals.ts";
export { renameSourceInLists, renameTagInLists, renameTypeInLists, renameWarningListInLists } from "./renames.ts";
export { blockListRoutes } from "./routes.ts";
export { Deletion, ListForecast } from "./schema.ts";
export { entityTagOf, listText } from "./serve.ts";
export { bringUpToDate } from "./update.ts";
