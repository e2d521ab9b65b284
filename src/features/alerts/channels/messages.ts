// The message of each format. An alert's text is defanged already, and here it is kept from being read as markup.
import type { ChannelFormat } from "../../../values/terms/alerts.ts";
import { shorten } from "../../../values/text.ts";
import type { Alert } from "../schema.ts";
import { harmless } from "../wording.ts";

export interface Message {
  /** Every try has the same id, so that the receiver can drop a repeat. */
  id: string;
  ownerName: string;
  /** A test has none. */
  alerts: readonly Alert[];
}

/** Teams refuses a message of more than 28 KB, and Slack one of more than 50 blocks. */
export const ALERTS_PER_MESSAGE: Record<ChannelFormat, number> = { json: 50, slack: 20, teams: 4, mail: 50 };

/** Slack takes 3,000 characters in a block. */
const LONGEST_CHAT_TEXT = 1500;

function titleOf({ ownerName, alerts }: Message): string {
  const what = alerts.length === 0 ? "A test" : alerts.length === 1 ? "An alert" : `${alerts.length} alerts`;
  return `${what} from threatkeep for ${harmless(ownerName, 100)}`;
}

const paragraphsOf = ({ alerts }: Message) =>
  alerts.length === 0 ? ["This channel works."] : alerts.map(({ id, time, text }) => `${text} (alert ${id}, ${time})`);

/** Slack reads these three characters as the start of a mention, a link or an entity. */
function forSlack(text: string): string {
  const escaped = text.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;");
  return shorten(escaped, 2 * LONGEST_CHAT_TEXT - 10);
}

function slackBody(message: Message) {
  const [title, paragraphs] = [titleOf(message), paragraphsOf(message)];
  const section = (text: string) => ({
    type: "section",
    text: { type: "plain_text", text: forSlack(text), emoji: false },
  });
  return {
    // This is what a notification shows.
    text: forSlack(`${title}: ${paragraphs[0]}`),
    mrkdwn: false,
    unfurl_links: false,
    unfurl_media: false,
    blocks: [title, ...paragraphs].map(section),
  };
}

/** A `TextRun` has no Markdown, unlike a `TextBlock`. It still works out what stands in double braces, such as a date. */
const teamsParagraph = (text: string, weight = "Default") => ({
  type: "RichTextBlock",
  inlines: [{ type: "TextRun", text: shorten(text.replace(/\{(?=\{)/g, "{ "), LONGEST_CHAT_TEXT), weight }],
});

/** The Adaptive Card that a workflow with the trigger "When a Teams webhook request is received" posts. */
function teamsBody(message: Message) {
  const body = [teamsParagraph(titleOf(message), "Bolder"), ...paragraphsOf(message).map((one) => teamsParagraph(one))];
  const content = { type: "AdaptiveCard", version: "1.4", body };
  return { type: "message", attachments: [{ contentType: "application/vnd.microsoft.card.adaptive", content }] };
}

export function webhookBody(format: ChannelFormat, message: Message): string {
  if (format === "slack") return JSON.stringify(slackBody(message));
  if (format === "teams") return JSON.stringify(teamsBody(message));
  return JSON.stringify({ alerts: message.alerts, test: message.alerts.length === 0 || undefined });
}

export function mailOf(message: Message): { subject: string; text: string } {
  const [first, second] = message.alerts;
  const subject = first && !second ? `threatkeep: ${shorten(first.text, 150)}` : titleOf(message);
  return {
    // A mail program would decode "=?…?=" in a header, and so show text that was never defanged.
    subject: subject.replaceAll("=?", "= ?"),
    text: `${[`${titleOf(message)}:`, ...paragraphsOf(message)].join("\n\n")}\n`,
  };
}
