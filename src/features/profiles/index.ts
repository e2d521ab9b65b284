export { profileRoutes } from "./routes.ts";
export { behindView } from "./views.ts";
