// Skipping to a late page costs as much as reading all the pages before it, so reading a whole list would take
// quadratic time. While an owner is unchanged, a page can instead start after the last id of the page before.
import { createHash } from "node:crypto";
import type { Compilable } from "kysely";
import { lastWrite } from "../access/read-gate.ts";
import type { Scope } from "../access/scope.ts";
import { Memory } from "../storage/memory.ts";

const ids = new Memory<number>();

/** Remembers, for one ordered query, the id that stands just before each position at which a page may start. */
export async function bookmarksOf(scope: Scope, query: Compilable) {
  // The key holds the query, which has the reader's clearance in it, and the owner's last write. So readers with other
  // rights never share a bookmark, and any write makes the old ones unreachable.
  const { sql, parameters } = query.compile();
  const list = createHash("sha256")
    .update(JSON.stringify([await lastWrite(scope), sql, parameters]))
    .digest("base64");
  return {
    before: (position: number) => ids.get(scope.store, `${position} ${list}`),
    mark: (position: number, id: number) => ids.set(scope.store, `${position} ${list}`, id),
  };
}
