// Other features raise alerts, so this one must import none of them.
export {
  type AlertItem,
  type Arrived,
  forgetAlertClients,
  type NewAlert,
  raiseAlert,
  startFollowing,
  stopFollowing,
} from "../../core/alerts/index.ts";
export { type ArrivedItem, arrivalsJob, type Follower, type News } from "./arrivals.ts";
