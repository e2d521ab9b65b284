import type { Behind, Profile } from "../features/profiles/schema.ts";
import type { SearchIndex, SearchResult } from "../features/search/schema.ts";

export type { Behind, Profile, SearchIndex, SearchResult };

export interface ProfileOptions {
  /** Without it, your organization is tried first, and then every other owner that you can read. */
  owner?: string;
  /** The page of the indicators. */
  resultStart?: number;
  resultLimit?: number;
}

export interface SearchOptions {
  /** The names of group types, "Task" or "Victim". */
  type?: string[];
  /** When the item was added, as ISO 8601 dates or times. */
  since?: string;
  until?: string;
  /** Without it, every owner that the user can read is searched. */
  owner?: string;
  resultStart?: number;
  resultLimit?: number;
}

export interface SearchPage {
  result: SearchResult[];
  resultCount: number;
  /** How many items were not yet indexed, if any. */
  pendingCount?: number;
}
