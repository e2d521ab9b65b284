// The other names of groups, the groups that one group is made of, and the STIX objects that sources sent.
import type { Millis, Stamp } from "../../values/time.ts";
import type { Flag } from "./columns.ts";

/** One of the groups that were joined or merged into an item. A group that is not made of several has no such row. */
export interface GroupPieceRow {
  item_id: number;
  /** By this number a link says which piece it was made to. The piece whose XID the item shows has 0. */
  slot: number;
  /** The id that it had as a group of its own, and gets back if it is parted from the others. */
  piece_id: number;
  xid: string;
  type: string;
  date_added: Millis;
  joined_at: Stamp;
  worked_on: Flag;
  /** The ids of the assets that it brought, as JSON. */
  assets: string | null;
}

/** A STIX object as one source sent it. */
export interface OriginalRow {
  id: number;
  owner_id: number;
  /** Its STIX id. */
  ref: string;
  source_id: number;
  run_id: number;
  version: Millis;
  revoked: Flag;
  /** Counting what it inherits and the label of its import, whereas `own_level` is what its own markings say. */
  level: number;
  own_level: number;
  /** That of its sender. */
  clearance: number;
  /** Its type, such as "uses", if it is a relationship. */
  relationship: string | null;
  /** Null if an item that it gives was refused or has been deleted. Neither it nor its id is then exported. */
  json: string | null;
}

/**
 * How an object is tied to something else. With `gives`, the key and the type are those of an item in `item_key`. With
 * the other roles, the key is the STIX id of the source or target of a relationship, of a member that a report's file
 * lacked, or of something that the object is about and makes no sense without.
 */
export interface OriginalTieRow {
  original_id: number;
  role: "gives" | "from" | "to" | "member" | "about";
  key: string;
  type: string;
  owner_id: number;
}

export interface KnowledgeTables {
  /** The folded aliases and external id of each group. They follow from the item's `fields`. */
  alias: { item_id: number; key: string; owner_id: number };
  group_piece: GroupPieceRow;
  original: OriginalRow;
  original_tie: OriginalTieRow;
}
