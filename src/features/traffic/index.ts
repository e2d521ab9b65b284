export { trafficFollower, trafficJob } from "./matching.ts";
export { trafficRoutes } from "./routes.ts";
