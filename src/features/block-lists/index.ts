export { listText } from "./build.ts";
export { listWithToken, PULL_PATH } from "./definitions.ts";
export { blockListRoutes } from "./routes.ts";
export { rulesOf } from "./rules.ts";
export { versionOf } from "./version.ts";
