export { ageingJob } from "./ageing.ts";
export { expiryJob } from "./expiry-job.ts";
export { sourceRoutes } from "./routes.ts";
export { claimView } from "./views.ts";
