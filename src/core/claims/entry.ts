// An item as a chunk holds it in memory: drafts change it here, and the differences are written at the end.
import type { AttributeRow, ClaimRow, ItemRow, LabelRow, Tables, TagRow } from "../../db/tables.ts";
import { keyOf } from "../../values/indicators/indicator-value.ts";

/** A tag or label on an item, once for each source that brought it. */
export interface Attachment<T> {
  target: T;
  sourceId: number;
}

export interface AttributeEntry {
  row: AttributeRow;
  /** Absent while it is new. */
  stored?: AttributeRow;
  labels: LabelRow[];
  /** The imports and feeds that brought it. */
  sources: number[];
}

export interface Stored {
  row: ItemRow;
  keys: string[];
  tags: Attachment<TagRow>[];
  labels: Attachment<LabelRow>[];
  attributes: AttributeEntry[];
}

export interface Entry extends Stored {
  /** As it was loaded. Absent for a new item, whose id stays 0 until it is written. */
  stored?: Stored;
  /** The `type` of its rows in `item_key`. */
  keyType: string;
  claim?: ClaimRow;
  storedClaim?: ClaimRow;
  occurrences?: Tables["occurrence"][];
  /** A signature's text, which is kept as the item's file. */
  content?: string;
  /** Something that a reader can see has changed, beyond the row itself. */
  changed: boolean;
  mergedInto?: Entry;
}

/** The `item_key.type` of a group's XID. No indicator type can have this name. */
export const XID_KEY = "#xid";
export const xidKey = (xid: string) => keyOf(xid, true);

export const survivorOf = (entry: Entry): Entry => (entry.mergedInto ? survivorOf(entry.mergedInto) : entry);

/** Adds an attachment unless that source has it already. True if no source had brought the target before. */
export function attach<T>(attachments: Attachment<T>[], target: T, sourceId: number): boolean {
  let isNew = true;
  for (const attachment of attachments) {
    if (attachment.target !== target) continue;
    if (attachment.sourceId === sourceId) return false;
    isNew = false;
  }
  attachments.push({ target, sourceId });
  return isNew;
}
