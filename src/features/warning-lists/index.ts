export { warningEntries } from "./entries.ts";
export { addFromUrl, warningListRefreshJob } from "./fetched.ts";
export { knownGoodTest } from "./known-good.ts";
export { warningListRoutes } from "./routes.ts";
export type { BlockLists } from "./save.ts";
export { allWarningLists, matchingAttributesOf, type WarningList } from "./warning-lists.ts";
export { currentWarnings, type Warning, Warnings } from "./warnings.ts";
