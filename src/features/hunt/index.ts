export { huntRoutes } from "./routes.ts";
