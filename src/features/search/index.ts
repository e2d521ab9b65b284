export { indexingJob } from "./catch-up.ts";
export { searchRoutes } from "./routes.ts";
