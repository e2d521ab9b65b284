export { customMetricRoutes } from "./custom-routes.ts";
export { ownerMetricsJob } from "./job.ts";
export { ownerMetricRoutes } from "./owner-routes.ts";
