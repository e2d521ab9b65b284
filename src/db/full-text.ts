// What the engines' full-text indexes have in common. They get finished terms, and do no more than find them again.
import type { Expression, Kysely, SqlBool } from "kysely";
import type { Phrase } from "../values/words/query.ts";
import type { SearchEntryRow, Tables } from "./tables.ts";

export interface IndexedEntry extends SearchEntryRow {
  /** The terms in their order, with a space between them. */
  terms: string;
  /** Further terms, in no order. */
  keys: string;
}

export interface TextMatch {
  all: readonly Phrase[];
  /** If it is given, one of these must match too. Each is a single term. */
  any?: readonly Phrase[];
}

export interface FullText {
  /** An entry's terms are deleted along with its row of `search_entry`. */
  add(db: Kysely<Tables>, entries: readonly IndexedEntry[]): Promise<void>;
  /** Call it once in a snapshot, before `find`. */
  prepare(db: Kysely<Tables>): Promise<void>;
  /** The `item_id` of each entry that matches and meets the condition on `search_entry`, in no order. */
  find(db: Kysely<Tables>, match: TextMatch, condition: Expression<SqlBool>): Promise<number[]>;
}
