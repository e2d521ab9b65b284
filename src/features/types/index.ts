export { typeAdminRoutes } from "./admin-routes.ts";
export { catalogRoutes } from "./catalog-routes.ts";
