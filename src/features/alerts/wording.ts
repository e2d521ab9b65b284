// An alert in words. They go to chats and mail, so nothing in them may become a link. Only clients are left as they are.
import type { SeenAlert, SeenItem } from "../../core/alerts/index.ts";
import { defang, defangText, defangUrls } from "../../values/indicators/defang.ts";
import { type AlertKind, type AlertTraffic, MAX_ALERT_ITEMS } from "../../values/terms/alerts.ts";
import { counted, formatCount, shorten } from "../../values/text.ts";
import { DAY, formatDay, type Millis } from "../../values/time.ts";

const [EXAMPLES, CLIENTS] = [3, 3];

const oneLine = (text: string) => text.replace(/[\p{Cc}\u2028\u2029\u202a-\u202e\u2066-\u2069]+/gu, " ");

/** Text that a user, a feed or a log supplied. */
export const harmless = (text: string, length = 120) => oneLine(defangText(shorten(text, length)));

function clientsText({ clients = [], clientCount = 0 }: AlertTraffic): string {
  const named = clients.slice(0, CLIENTS).map((client) => oneLine(defangUrls(shorten(client, 60))));
  if (named.length === 0) return clientCount > 0 ? ` by ${counted(clientCount, "client")}` : "";
  const others = clientCount - named.length;
  return ` by ${named.join(", ")}${others > 0 ? ` and ${counted(others, "other client")}` : ""}`;
}

function trafficText(traffic: AlertTraffic, own: string, raisedAt: Millis): string {
  const { value = own, count, lastSeen } = traffic;
  const days = Math.round((raisedAt - (lastSeen ?? raisedAt)) / DAY);
  return [
    "contacted",
    value === own ? "" : ` as ${harmless(value)}`,
    count === 1 ? " once" : ` ${formatCount(count)} times`,
    clientsText(traffic),
    lastSeen === undefined ? "" : `, ${count === 1 ? "" : "last "}on ${formatDay(lastSeen)}`,
    days > 0 ? `, ${counted(days, "day")} before this alert` : "",
  ].join("");
}

function itemText({ kind, type, name, traffic }: SeenItem, raisedAt: Millis): string {
  const words = harmless(kind === "indicator" && !name.includes("://") ? defang(type, name) : name);
  if (kind !== "indicator") return `${type} "${words}"`;
  return traffic ? `${words} (${trafficText(traffic, name, raisedAt)})` : words;
}

const TASK_STATES: Record<string, [string, string]> = {
  overdue: ["is overdue", "are overdue"],
  reminded: ["has a reminder", "have reminders"],
  escalated: ["has been escalated", "have been escalated"],
};

/** `many` is the number of items in words, or undefined for a single item. */
const HEADS: Record<AlertKind, (subject: string, many?: string) => string> = {
  retroHit: (_, many) =>
    many ? `Earlier traffic matches ${many} new indicators` : "Earlier traffic matches a new indicator",
  hit: (_, many) => (many ? `Traffic matches ${many} indicators` : "Traffic matches an indicator"),
  held: (list, many) => `The block list "${list}" holds ${many ? `${many} values` : "a value"} for approval`,
  watch: (watch, many) => `The watch "${watch}" has ${many ? `${many} new matches` : "a new match"}`,
  feedFailing: (feed) => `The feed "${feed}" is failing`,
  task: (state, many) => (many ? `${many} tasks ${TASK_STATES[state]?.[1]}` : `A task ${TASK_STATES[state]?.[0]}`),
};

type Worded = Pick<SeenAlert, "kind" | "subject" | "note" | "raised_at" | "itemCount" | "items">;

export function alertText({ kind, subject, note, raised_at, itemCount, items }: Worded): string {
  const mayBeMore = itemCount >= MAX_ALERT_ITEMS;
  const many = itemCount > 1 ? `${mayBeMore ? "at least " : ""}${formatCount(itemCount)}` : undefined;
  const examples = items.slice(0, EXAMPLES).map((item) => itemText(item, raised_at));
  const rest = itemCount - examples.length;
  if (rest > 0) examples.push(mayBeMore ? "and more" : `and ${formatCount(rest)} more`);
  const head = HEADS[kind](harmless(subject ?? "", 200), many);
  return `${head}${examples.length > 0 ? `: ${examples.join("; ")}` : ""}.${note ? ` ${harmless(note, 300)}` : ""}`;
}
