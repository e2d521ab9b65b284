export {
  addFeed,
  changeFeed,
  FEED_RUN,
  type FeedRow,
  findFeed,
  lastGoodRun,
  listFeeds,
  optionsOf,
  requireManager,
} from "./feeds.ts";
export { removeLabelFromFeeds, renameLabelInFeeds, renameTagInFeeds, renameTypeInFeeds } from "./renames.ts";
export { feedRoutes } from "./routes.ts";
export { feedRemovalJob, feedRunJob } from "./run.ts";
export { startRun } from "./run-records.ts";
export { feedScheduleJob } from "./schedule.ts";
export { newFeed } from "./settings.ts";
export { isStale, staleFeeds } from "./staleness.ts";
