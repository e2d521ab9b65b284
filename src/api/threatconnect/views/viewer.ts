import type { Call } from "../../../core/routes/index.ts";

/** Who an answer is for. */
export type Viewer = Pick<Call, "scope" | "origin" | "request">;

/**
 * Where an item is shown, which decides the fields that it has:
 * - `mixed`: in a list of several types
 * - `typed`: in a list of one type
 * - `narrowed`: in a list of one type that is narrowed, such as the hosts of a group
 * - `single`: read by itself
 * - `written`: in the answer to a create or update
 */
export type ViewKind = "mixed" | "typed" | "narrowed" | "single" | "written";
