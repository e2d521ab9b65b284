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
  startRun,
} from "./feeds.ts";
export { removeLabelFromFeeds, renameLabelInFeeds, renameTagInFeeds, renameTypeInFeeds } from "./renames.ts";
export { feedRoutes } from "./routes.ts";
export { feedRemovalJob, feedRunJob } from "./run.ts";
export { feedScheduleJob } from "./schedule.ts";
export { newFeed } from "./settings.ts";
export { isStale, staleFeeds } from "./staleness.ts";
