// Feeds, traffic and other features import this one, so it must import none of them.
import { channelRoutes } from "./channels/routes.ts";
import { inboxRoutes } from "./routes.ts";
import { watchRoutes } from "./watches/routes.ts";

export const alertRoutes = [...inboxRoutes, ...watchRoutes, ...channelRoutes];

export { arrivalsJob, type Follower, type News } from "./arrivals.ts";
export { deliveryJob } from "./channels/delivery.ts";
export { watchFollowers } from "./watches/check.ts";
export { renameInWatches } from "./watches/watches.ts";
