// Other features raise alerts, so this one must import none of those.
import { channelRoutes } from "./channels/routes.ts";
import { inboxRoutes } from "./routes.ts";
import { watchRoutes } from "./watches/routes.ts";

export const alertRoutes = [...inboxRoutes, ...watchRoutes, ...channelRoutes];

export {
  type AlertItem,
  type Arrived,
  forgetAlertClients,
  type NewAlert,
  raiseAlert,
  reviseAlertSubject,
  startFollowing,
  stopFollowing,
} from "../../core/alerts/index.ts";
export { type ArrivedItem, arrivalsJob, type Follower, type News } from "./arrivals.ts";
export { deliveryJob } from "./channels/delivery.ts";
export { watchFollowers } from "./watches/check.ts";
export { renameInWatches } from "./watches/watches.ts";
