// Alerts, watches and channels.
import type { AlertKind, ChannelFormat } from "../../values/terms/alerts.ts";
import type { Millis, Stamp } from "../../values/time.ts";
import type { Flag } from "./columns.ts";

export interface AlertRow {
  id: number;
  owner_id: number;
  kind: AlertKind;
  /** What is raised later with the same kind and key becomes part of this alert. */
  key: string | null;
  raised_at: Millis;
  /** The clearance that `subject` and `note` need. Each item is judged by its own labels. */
  level: number;
  /** The name of the watch, list or feed. */
  subject: string | null;
  note: string | null;
  /** What a reader must be able to find out about an item by themselves, to see it here. */
  proof: string | null;
}

/** The `item_id` of the only row of an alert that is about no item. */
export const NO_ITEM = 0;

export interface WatchRow {
  id: number;
  owner_id: number;
  name: string;
  name_key: string;
  level: number;
  /** A watch has either filters or words. */
  filters: string | null;
  words: string | null;
  created_at: Millis;
  /** Why its last check failed. */
  problem: string | null;
}

export interface ChannelRow {
  id: number;
  owner_id: number;
  name: string;
  name_key: string;
  format: ChannelFormat;
  level: number;
  /** A JSON array. An empty one stands for all kinds. */
  kinds: string;
  /** Its address and its signing secret as JSON, encrypted. */
  sealed: string;
  paused: Flag;
  /** The number of failed tries in a row. */
  failures: number;
  next_try_at: Millis;
  last_failure: string | null;
  last_success_at: Millis | null;
}

export interface AlertTables {
  alert: AlertRow;
  /** `traffic` is an `AlertTraffic` without its clients, as JSON. */
  alert_item: { alert_id: number; item_id: number; dismissed: Flag; client_count: number; traffic: string | null };
  alert_client: { alert_id: number; item_id: number; client: string; last_seen: Millis };
  /** The follower has checked all that the owner wrote up to this stamp. */
  arrival_cursor: { owner_id: number; follower: string; stamp: Stamp };
  watch: WatchRow;
  /** The items that have fitted the watch, and so raise no further alert. */
  watch_match: { watch_id: number; item_id: number };
  channel: ChannelRow;
  /** The message gets its id before the first try. `revision` rises when the alert gains items. */
  delivery: {
    channel_id: number;
    alert_id: number;
    message_id: string | null;
    sent_at: Millis | null;
    revision: number;
  };
}
