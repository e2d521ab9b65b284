export { sourceCatalogRoutes } from "./routes.ts";
