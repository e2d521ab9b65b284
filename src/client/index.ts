export { signature } from "../values/signature.ts";
export type * from "./block-lists.ts";
export { Client } from "./client.ts";
export type * from "./intake.ts";
export type { Collection, ItemHandle } from "./items.ts";
export type * from "./lists.ts";
export { ApiError, type ClientOptions, type Credentials, path, type Query, type RequestOptions } from "./transport.ts";
export type * from "./types.ts";
