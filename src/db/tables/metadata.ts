// Tags, labels and attributes.
import type { Millis } from "../../values/time.ts";
import type { Flag } from "./columns.ts";

export interface TagRow {
  id: number;
  owner_id: number;
  name: string;
  name_key: string;
  description: string | null;
  /** A user created or described it explicitly, so it is visible even to those who see no item that carries it. */
  declared: Flag;
}

export interface LabelRow {
  id: number;
  owner_id: number;
  name: string;
  name_key: string;
  description: string;
  color: string | null;
  level: number;
  date_added: Millis;
}

export interface AttributeRow {
  item_id: number;
  id: number;
  type: string;
  /** 0 if it is not displayed. Of the displayed attributes that a reader may see, the highest stands in for the field. */
  displayed: number;
  level: number;
  /** See `Text` in `core/claims/rules/claim.ts`. */
  apart: number;
  date_added: Millis;
  last_modified: Millis;
  source: string | null;
  xid: string | null;
  value: string;
}

export interface MetadataTables {
  tag: TagRow;
  item_tag: { item_id: number; tag_id: number };
  label: LabelRow;
  item_label: { item_id: number; label_id: number };
  attribute: AttributeRow;
  attribute_label: { item_id: number; attribute_id: number; label_id: number };
}
