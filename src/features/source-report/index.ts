export { sourceReportRoute } from "./routes.ts";
