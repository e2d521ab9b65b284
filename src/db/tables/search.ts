// The full-text index. All of it is worked out from other tables, so a backup leaves it out.
import type { Millis } from "../../values/time.ts";
import type { Flag } from "./columns.ts";

/** An item as the readers of a range of clearances see it. The engine keeps the entry's terms. */
export interface SearchEntryRow {
  id: number;
  item_id: number;
  owner_id: number;
  type: string;
  date_added: Millis;
  lowest_clearance: number;
  highest_clearance: number;
}

/** An item that has changed since it was indexed. */
export interface SearchDueRow {
  item_id: number;
  owner_id: number;
  /** All of it is indexed, except its file. */
  needs_file: Flag;
  /** A random number that each change replaces, by which the indexer notices that it was overtaken. */
  version: number;
  changed_at: Millis;
}

export interface SearchTables {
  search_entry: SearchEntryRow;
  search_due: SearchDueRow;
  /** The text that was read from an item's file. */
  search_file: { item_id: number; blob_id: number; content: string };
}
