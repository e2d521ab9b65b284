// The entities of the routes in this folder's parent. A feature has its entities in its own schema.ts.
export { Owner, User } from "../../../features/accounts/schema.ts";
export * from "./items.ts";
export * from "./metadata.ts";
export * from "./publications.ts";
export * from "./records.ts";
export * from "./whole-bodies.ts";
