export { relationshipRoutes, relationshipView } from "./routes.ts";
