export { findMatches, type LookupResult, lookUp, type Match } from "./lookup.ts";
export { NO_HINTS, type Question, toQuestion, type Via } from "./probes.ts";
export { lookupRoutes } from "./routes.ts";
