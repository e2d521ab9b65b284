export { mispEventRoutes } from "./routes.ts";
