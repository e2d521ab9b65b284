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
export { type AlertItem, forgetAlertClients, type NewAlert, raiseAlert } from "./raise.ts";
