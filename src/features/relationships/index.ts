export { relationshipRoutes } from "./routes.ts";
