export { bulkActionJob } from "./job.ts";
export { bulkActionRoutes } from "./routes.ts";
export { listedBy, narrowingFields, narrowingsOf } from "./selection.ts";
