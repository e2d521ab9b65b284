// Block lists, and the members that each has and had.
import type { Millis, Stamp } from "../../values/time.ts";
import type { Flag } from "./columns.ts";
import type { ItemRow } from "./items.ts";

export interface BlockListRow {
  id: number;
  owner_id: number;
  name: string;
  name_key: string;
  /** Its clearance. */
  level: number;
  /** The `ListDefinition` of `features/block-lists/definitions.ts`, as JSON. */
  definition: string;
  /** Encrypted, so that an admin can see the address again. */
  token: string;
  token_hash: string;
  created_at: Millis;
  changed_at: Millis;
}

/** How far a block list's members have been brought up to date. It outlives its list until upkeep has removed them. */
export interface ListStateRow {
  list_id: number;
  /** Rises with each save, so that two nodes never save the same step. */
  step: number;
  /** What the members depend on apart from the items: the `Basis` of `features/block-lists/basis.ts`, as JSON. */
  basis: string;
  /** While the list is being worked out anew, the cause of that. */
  reworking: string | null;
  reworked_at: Millis;
  /** The members reflect the changes and the deletions of the owner's items up to these stamps. */
  items_until: Stamp;
  deletions_until: Stamp;
  /** No update is half done, so the members as of `clock` may be served. */
  settled: Flag;
  /** The last stamp that the list gave out. A list has stamps of its own. */
  clock: Stamp;
  /** Rises whenever the list's text may have changed. */
  serial: number;
  /** The number of listed members. */
  size: number;
  /** The history before this stamp has been removed. */
  forgotten_until: Stamp;
  /** Alerts have been raised for the members that were held up to this stamp of the list. */
  told_until: Stamp;
}

/**
 * An indicator that passed a list's rules from `came_at` until `went_at`. A change of its place or value ends the row
 * and starts another, so that a slow reader can still read the list as it was when they began.
 */
export interface ListMemberRow
  extends Pick<ItemRow, "type" | "name" | "fields" | "rating" | "confidence" | "date_added" | "last_modified"> {
  list_id: number;
  /** 0 while the row is current. */
  went_at: Stamp;
  /** The higher it is, the earlier the member is served. */
  rank: number;
  item_id: number;
  came_at: Stamp;
  /** When a follower of the list last had news of it. It is set on listed members and on departures. */
  stamp: Stamp | null;
  /**
   * A member is not listed if the list's own format cannot hold it, or if `max` leaves no room for it. One that is
   * held waits for approval, and goes out in no format.
   */
  standing: "listed" | "unfit" | "overLimit" | "held";
  /** How many clients it would cut off, if that is more than the list allows without approval. */
  held_clients: number | null;
  /** These codes are set only where the indicator joined or left the list, and not where one row follows another. */
  came_why: string | null;
  went_why: string | null;
  went_text: string | null;
  /** The item's `changed_at` when the row was written. */
  item_stamp: Stamp;
  /** For a block with parts cut out of it, the blocks that remain, between commas. */
  pieces: string | null;
}

/** A group or a relationship in a list's TAXII collection. */
export interface ListContextRow {
  list_id: number;
  /** Its STIX id and type. */
  ref: string;
  type: string;
  /** When it came or last changed, by the list's clock. */
  stamp: Stamp;
  /** Its `modified`. */
  version: Stamp;
  /** Tells whether it has changed. */
  digest: string;
  json: string;
}

/** A list's MISP feed. `state` is the `FeedState` of `features/block-lists/misp-feed/step.ts`, as JSON. */
export interface ListFeedRow {
  list_id: number;
  /** Rises with each save, so that two nodes never save the same step. */
  step: number;
  state: string;
}

/** What one event of that feed says of an indicator. `content` is an `EntryContent`, as JSON. */
export interface ListFeedEntryRow {
  list_id: number;
  event: number;
  item_id: number;
  withdrawn: Flag;
  /** In seconds, as MISP has it. */
  timestamp: number;
  content: string;
}

export interface BlockListTables {
  list_feed: ListFeedRow;
  list_feed_entry: ListFeedEntryRow;
  list_context: ListContextRow;
  block_list: BlockListRow;
  list_state: ListStateRow;
  list_member: ListMemberRow;
}
