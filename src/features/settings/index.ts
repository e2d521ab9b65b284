export { settingAdminRoutes } from "./routes.ts";
