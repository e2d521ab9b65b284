export { cautiousNow, clockJob, clockRepairJob } from "./clock-job.ts";
export { healthRoutes } from "./routes.ts";
export { HEALTH_CHECKS } from "./schema.ts";
export { forOperator, forStrangers } from "./views.ts";
export { findWarnings, type Warning } from "./warnings.ts";
