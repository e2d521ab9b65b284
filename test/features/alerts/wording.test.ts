import { expect, test } from "vitest";
import { retryDelay } from "../../../src/features/alerts/channels/back-off.ts";
import { ALERTS_PER_MESSAGE, mailOf, webhookBody } from "../../../src/features/alerts/channels/messages.ts";
import { alertText } from "../../../src/features/alerts/wording.ts";
import { RetryLater } from "../../../src/io/download.ts";
import { defangText } from "../../../src/values/indicators/defang.ts";
import { isMailAddress, readSmtpUrl } from "../../../src/values/mail.ts";
import { range } from "../../support/helpers.ts";

const raised_at = Date.parse("2026-03-20T12:00:00Z");
const host = (name, traffic) => ({ id: 1, kind: "indicator", type: "Host", name, traffic });
const textOf = (kind, items, more) => alertText({ kind, raised_at, items, itemCount: items.length, ...more });

test("an alert about traffic defangs what was contacted, and not who did", () => {
  const traffic = { value: "cdn.lure.example", count: 7, clientCount: 3, lastSeen: Date.parse("2026-03-01T10:00:00Z") };
  expect(textOf("retroHit", [host("lure.example", { ...traffic, clients: ["10.1.2.3"] })])).toBe(
    "Earlier traffic matches a new indicator: lure[.]example (contacted as cdn[.]lure[.]example 7 times by 10.1.2.3 and 2 other clients, last on 2026-03-01, 19 days before this alert).",
  );
  expect(textOf("hit", [host("lure.example", traffic)])).toContain("7 times by 3 clients, last");
});

test("many items give three examples and a count, which is a lower bound once the alert is full", () => {
  const items = range(10).map((index) => host(`h${index}.example`));
  expect(textOf("watch", items, { subject: "Ours", itemCount: 1200 })).toBe(
    'The watch "Ours" has 1,200 new matches: h0[.]example; h1[.]example; h2[.]example; and 1,197 more.',
  );
  expect(textOf("held", items, { subject: "dns", itemCount: 10_000 })).toMatch(
    /holds at least 10,000 values.*and more\.$/,
  );
});

test.for([
  ["see https://bad.example/a?to=worse.example", "see hxxps://bad[.]example/a?to=worse[.]example"],
  ["www.bad.example, 203.0.113.7 and a@bad.example", "www[.]bad[.]example, 203[.]0[.]113[.]7 and a@bad[.]example"],
  ["пример.рф or bad。example", "пример[.]рф or bad[.]example"],
  ["mailto:x \\\\server\\share", "mailto[:]x \\[\\]server\\share"],
  ["Version 1.2 is out, e.g. today. Fine.", "Version 1.2 is out, e.g. today. Fine."],
  ["hxxp://bad[.]example", "hxxp[:]//bad[.]example"],
])("%s is defanged as %s", ([text, expected]) => expect(defangText(text)).toBe(expected));

test("a URL is defanged once, in its query too", () => {
  const url = { ...host("https://bad.example/go?to=https://worse.example"), type: "URL" };
  expect(textOf("hit", [url])).toContain(": hxxps://bad[.]example/go?to=hxxps://worse[.]example.");
});

const MARKUP =
  "<!channel> <https://bad.example|bank> *b* [a](b) {{DATE(2020-01-01T00:00:00Z)}} &amp;\r\nBcc: x =?utf-8?q?a?=";
const marked = { id: 7, time: "now", text: textOf("feedFailing", [], { subject: MARKUP }) };
const message = { id: "msg_1", ownerName: "<!here> bad.example", alerts: [marked] };

test("users' text is no markup in Slack", () => {
  const body = webhookBody("slack", message);
  expect(body).not.toMatch(/[<>]|bad\.example/);
  const { blocks, mrkdwn } = JSON.parse(body);
  expect([mrkdwn, ...blocks.map(({ text }) => text.type)]).toEqual([false, "plain_text", "plain_text"]);
  expect(blocks[1].text.text).toMatch(/&lt;!channel&gt;.*&amp;amp;/);
});

test("nor in Teams", () => {
  const { body } = JSON.parse(webhookBody("teams", message)).attachments[0].content;
  const runs = body.flatMap(({ inlines }) => inlines);
  expect([...body, ...runs].map(({ type }) => type)).toEqual(["RichTextBlock", "RichTextBlock", "TextRun", "TextRun"]);
  expect(runs[1].text).toContain("*b* [a](b) { {DATE(");
});

test("nor in a mail's subject", () => {
  expect(mailOf(message).subject).toMatch(/&amp; Bcc: x = \?utf-8/);
});

test("the longest messages fit their chats", () => {
  const longest = (format, character) => {
    const alerts = range(ALERTS_PER_MESSAGE[format]).map(() => ({ ...marked, text: character.repeat(5000) }));
    return webhookBody(format, { ...message, alerts });
  };
  expect(Buffer.byteLength(longest("teams", "語"))).toBeLessThan(28_000);
  const { blocks } = JSON.parse(longest("slack", "&"));
  expect(blocks.length).toBeLessThanOrEqual(50);
  expect(Math.max(...blocks.map(({ text }) => text.text.length))).toBeLessThanOrEqual(3000);
});

test("the wait between tries doubles up to an hour, and is as long as the receiver asks", () => {
  expect([1, 2, 3, 5000].map((failures) => retryDelay(failures, new Error()))).toEqual([2000, 4000, 8000, 3_600_000]);
  expect(retryDelay(1, new RetryLater("", 90_000))).toBe(90_000);
});

test("a password goes to a mail server only over TLS, unless that is on this machine or it is allowed", () => {
  const read = (text) => readSmtpUrl(text) && [readSmtpUrl(text).port, readSmtpUrl(text).requireTLS];
  expect(read("smtp://me:pw@mail.example")).toEqual([587, true]);
  expect(read("smtp://me:pw@mail.example:26?ignoreTLS=true")).toEqual([26, false]);
  expect(read("smtp://me:pw@[::1]")).toEqual([587, false]);
  expect(read("smtp://mail.example")).toEqual([25, false]);
  for (const bad of ["http://mail.example", "smtp://mail.example?sendmail=true", "smtp://me:***@mail.example", "smtp:"])
    expect(read(bad), bad).toBeUndefined();
});

test("a mail address is one plain address", () => {
  const addresses = [
    "soc+ti@corp.example",
    "a@b.example,c@d.example",
    "a@b.example\r\nBcc: c@d",
    "A <a@b.example>",
    "a",
  ];
  expect(addresses.filter(isMailAddress)).toEqual([addresses[0]]);
});
