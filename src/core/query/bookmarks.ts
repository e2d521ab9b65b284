// Skipping to a deep page costs as much as all the pages before it, so a reader of a whole list would
// pay for its length squared. While an owner is unchanged, a page can start after the one before.
import { createHash } from "node:crypto";
import type { Compilable } from "kysely";
import { lastWrite } from "../access/read-gate.ts";
import type { Scope } from "../access/scope.ts";
import { Memory } from "../storage/memory.ts";

const ids = new Memory<number>();

/** For one ordered query: the id that stands just before a position. */
export async function bookmarksOf(scope: Scope, query: Compilable) {
  // The query holds the reader's clearance, and any write makes every bookmark of the owner unreachable.
  const { sql, parameters } = query.compile();
  const list = createHash("sha256")
    .update(JSON.stringify([await lastWrite(scope), sql, parameters]))
    .digest("base64");
  return {
    before: (position: number) => ids.get(scope.store, `${position} ${list}`),
    mark: (position: number, id: number) => ids.set(scope.store, `${position} ${list}`, id),
  };
}
