export { bulkActionJob } from "./job.ts";
export { bulkActionRoutes } from "./routes.ts";
