export { exclusionAdminRoutes } from "./routes.ts";
