export {
  FEED_RUN,
  type FeedJobInput,
  type FeedRow,
  lastGoodRun,
  latestRun,
  managesFeeds,
  optionsOf,
  requestOf,
} from "./feeds.ts";
export { feedRoutes } from "./routes.ts";
export { feedRemovalJob, feedRunJob } from "./run.ts";
export { feedScheduleJob } from "./schedule.ts";
