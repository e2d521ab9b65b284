// Items, their keys and totals, and the record of their changes.
import type { ItemKind } from "../../values/items.ts";
import type { Millis, Stamp } from "../../values/time.ts";
import type { Verdict } from "../../values/verdicts.ts";
import type { Flag, Guarded } from "./columns.ts";

export interface ItemRow extends Guarded {
  id: number;
  kind: ItemKind;
  type: string;
  active: Flag;
  changed_at: Stamp;
  date_added: Millis;
  last_modified: Millis;
  rating: number | null;
  confidence: number | null;
  /** Null stands for `malicious`. */
  verdict: Exclude<Verdict, "malicious"> | null;
  assessed_rating: number | null;
  assessed_confidence: number | null;
  active_locked: Flag;
  /** A user set it inactive, so no claim revives it. */
  deactivated: Flag;
  /** A user edited it, so no undo deletes it. */
  worked_on: Flag;
  observations: number;
  last_observed: Millis | null;
  false_positives: number;
  last_false_positive: Millis | null;
  /** The victim or adversary of an asset. */
  parent_id: number | null;
  /** When a job must next process it, such as for a task's deadline. */
  wake_at: Millis | null;
  /** The end of an active indicator that its readers are told. After a renewal, its claims may last longer. */
  valid_until: Millis | null;
  /** The ids of the owners that it came through, between commas. See `values/via.ts`. */
  via: string | null;
  /** An indicator's summary, or any other item's name. */
  name: string;
  /** The folded name. Indicators have theirs in `item_key`. */
  name_key: string | null;
  xid: string | null;
  /** The fields of its type, as JSON. */
  fields: string | null;
}

export interface TombstoneRow extends Guarded, Pick<ItemRow, "kind" | "type" | "date_added" | "name" | "fields"> {
  changed_at: Stamp;
  item_id: number;
  /**
   * `hidden` marks an item that still exists, but that some who could see it no longer can. `joined` marks a File that
   * became part of another, and that comes back if the two are split again.
   */
  reason: "deleted" | "hidden" | "joined";
  key1: string | null;
  key2: string | null;
  key3: string | null;
}

export interface ItemTables {
  item: ItemRow;
  item_key: { owner_id: number; key: string; type: string; item_id: number };
  counter: Guarded & Pick<ItemRow, "kind" | "type" | "active"> & { total: number };
  tombstone: TombstoneRow;
  /** What the write with that stamp in the audit trail changed: `FieldChange`s as JSON, and their highest level. */
  history: { item_id: number; changed_at: Stamp; write_stamp: Stamp; level: number; changes: string };
}
