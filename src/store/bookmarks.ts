// Skipping to a deep page costs as much as all the pages before it, so a reader of a whole list would
// pay for its length squared. While an owner is unchanged, a page can start after the one before.
import { createHash } from "node:crypto";
import type { Compilable } from "kysely";
import { lastWrite } from "./read-gate.ts";
import type { Scope } from "./scope.ts";
import type { Store } from "./store.ts";

const KEPT = 1000;

const idsByPlace = new WeakMap<Store, Map<string, number>>();

/** For one ordered query: the id that stands just before a position. */
export async function bookmarksOf(scope: Scope, query: Compilable) {
  const ids = idsByPlace.get(scope.store) ?? new Map<string, number>();
  idsByPlace.set(scope.store, ids);
  // The query holds the reader's clearance, and any write makes every bookmark of the owner unreachable.
  const { sql, parameters } = query.compile();
  const list = createHash("sha256")
    .update(JSON.stringify([await lastWrite(scope), sql, parameters]))
    .digest("base64");
  return {
    before: (position: number) => ids.get(`${position} ${list}`),
    mark(position: number, id: number): void {
      ids.set(`${position} ${list}`, id);
      for (const oldest of ids.keys()) {
        if (ids.size <= KEPT) break;
        ids.delete(oldest);
      }
    },
  };
}
