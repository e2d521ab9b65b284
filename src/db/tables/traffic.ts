// The memory of traffic: what an organization's network has contacted.
import type { Millis } from "../../values/time.ts";

/** Some values that are neighbours by key. A row for each value would take three times the room. */
export interface TrafficPageRow {
  owner_id: number;
  last_key: string;
  /** In seconds. No client on the page was last seen before this. */
  oldest: number;
  /** In rising order, between line feeds. */
  keys: string;
  /** The packed contacts of each key. */
  contacts: Buffer;
}

export interface TrafficTables {
  traffic_page: TrafficPageRow;
  /** How much of a log has been counted. `head` stands for its first line, and each upload adds a `part` with marks. */
  traffic_log: { owner_id: number; head: string; part: number; marks: string; sent_at: Millis };
  /** The values of an upload that have yet to be checked against the indicators. `since` is its first time, in seconds. */
  traffic_news: { id: number; owner_id: number; run: string; sent_at: Millis; since: number; contacted: string };
  /** The organization has been told that its network contacted this indicator. */
  traffic_match: { owner_id: number; item_id: number };
}
