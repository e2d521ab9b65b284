export { warningListRoutes } from "./routes.ts";
export { currentWarnings, type Warning, Warnings } from "./warnings.ts";
