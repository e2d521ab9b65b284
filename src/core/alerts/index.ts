export {
  type Arrived,
  changedWithin,
  followersBehind,
  jobsUnderWaySince,
  runsThatNamed,
  type Span,
  saveChecked,
  startFollowing,
  stopFollowing,
} from "./arrivals.ts";
export { type AlertItem, forgetAlertClients, type NewAlert, raiseAlert, reviseAlertSubject } from "./raise.ts";
export {
  type AlertFilter,
  type AlertReader,
  listAlerts,
  proofsNeeded,
  type SeenAlert,
  type SeenItem,
  setDismissed,
} from "./reading.ts";
export { dropOrphanedMatches, pruneAlerts } from "./retention.ts";
export { addWatchMatches, isNewToWatch, replaceWatchMatches } from "./watch-matches.ts";
