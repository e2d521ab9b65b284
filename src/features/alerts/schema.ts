import { z } from "zod";
import { CLEARANCES } from "../../values/access.ts";
import { all, boolean, dateTime, entity, int, shape, string, strings, type TypeOf } from "../../values/entities.ts";
import { ALERT_KINDS, CHANNEL_FORMATS } from "../../values/terms/alerts.ts";

const traffic = shape(all(int, "count", "clientCount"), {
  /** The host or address that was contacted, if it is not the indicator's own value. */
  value: string,
  ...all(dateTime, "firstSeen", "lastSeen"),
  /** A sample, and only for editors with red clearance. */
  clients: strings,
});

export const AlertItem = entity(
  "AlertItem",
  "item",
  shape(
    { id: int, kind: z.enum(["indicator", "group", "task", "victim"]), ...all(string, "type", "summary") },
    { traffic },
  ),
);
export type AlertItem = TypeOf<typeof AlertItem>;

export const Alert = entity(
  "Alert",
  "alert",
  shape(
    {
      id: int,
      kind: z.enum(ALERT_KINDS),
      time: dateTime,
      ownerName: string,
      /** For people. Its indicators are defanged. */
      text: string,
      /** The stored value or name of the first item, or the name of the feed. */
      summary: string,
      dismissed: boolean,
      /** How many of its items the reader can see. From 10,000 on there may be more. */
      itemCount: int,
      /** The first few of them. */
      items: z.array(AlertItem.schema),
    },
    {
      /** The name of the watch, list or feed. For a task it is overdue, reminded or escalated. */
      subject: string,
    },
  ),
);
export type Alert = TypeOf<typeof Alert>;

export const AlertDismissal = entity("AlertDismissal", "dismissal", shape({ count: int }));
export type AlertDismissal = TypeOf<typeof AlertDismissal>;

export const Watch = entity(
  "Watch",
  "watch",
  shape(
    { id: int, ...all(string, "name", "ownerName"), clearance: z.enum(CLEARANCES), since: dateTime },
    {
      ...all(string, "filters", "words"),
      /** Why its last check failed. */
      problem: string,
    },
  ),
);
export type Watch = TypeOf<typeof Watch>;

export const Channel = entity(
  "Channel",
  "channel",
  shape(
    {
      id: int,
      ...all(string, "name", "ownerName"),
      format: z.enum(CHANNEL_FORMATS),
      clearance: z.enum(CLEARANCES),
      /** With none, it gets every kind. */
      kinds: z.array(z.enum(ALERT_KINDS)),
      paused: boolean,
      health: z.enum(["new", "healthy", "failing", "paused"]),
      /** How many tries in a row have failed. */
      failures: int,
      /** How many alerts wait to be sent. */
      waiting: int,
    },
    {
      ...all(dateTime, "lastSuccess", "nextTry"),
      /** These two are only for those who manage channels. The address has no path, since that is often the key. */
      ...all(string, "url", "lastFailure"),
      /** Signs its messages. It is given only when it has just been made. */
      secret: string,
    },
  ),
);
export type Channel = TypeOf<typeof Channel>;
