export { type BlockList, listWithToken, PULL_PATH } from "./definitions.ts";
export { followList, taxiiLists } from "./follow.ts";
export { blockListRoutes } from "./routes.ts";
export { entityTagOf, listText } from "./serve.ts";
export { bringUpToDate } from "./update.ts";
