import type { Millis } from "../time.ts";

export const ALERT_KINDS = ["retroHit", "hit", "watch", "held", "feedFailing", "task"] as const;
export type AlertKind = (typeof ALERT_KINDS)[number];

/** `mail` is the format of a `mailto:` address, and of no other. */
export const CHANNEL_FORMATS = ["json", "slack", "teams", "mail"] as const;
export type ChannelFormat = (typeof CHANNEL_FORMATS)[number];

/** What the network did with one indicator. */
export interface AlertTraffic {
  /** The host or address that was contacted, if it is not the indicator's own value. */
  value?: string;
  count: number;
  firstSeen?: Millis;
  lastSeen?: Millis;
  clientCount?: number;
  /** Only a few are kept. They are personal data, so they must appear nowhere else in an alert. */
  clients?: readonly string[];
}

/** An alert keeps this many items of each level. Of more, it says "at least". */
export const MAX_ALERT_ITEMS = 10_000;
