// One try at sending one message. Every failure of the receiver becomes a refusal that names the cause, and no secret.
import { once } from "node:events";
import { connect, isIP } from "node:net";
import { hostname } from "node:os";
import type { Scope } from "../../../core/access/index.ts";
import type { ChannelRow } from "../../../db/tables.ts";
import { causeOf, credentialsIn, statusRefusal } from "../../../io/download.ts";
import { guardedLookup, send } from "../../../io/outgoing.ts";
import { invalid, Refusal } from "../../../values/errors.ts";
import { readSmtpUrl } from "../../../values/mail.ts";
import { shorten } from "../../../values/text.ts";
import { formatDuration, SECOND } from "../../../values/time.ts";
import { addressGuard } from "../../downloads/index.ts";
import { checkDestination, checkHosts, type Destination, destinationOf, recipientOf } from "./destination.ts";
import { type Message, mailOf, webhookBody } from "./messages.ts";

const TIME_LIMIT = 30 * SECOND;

/** A redirect is a failure, since following it would take the alerts to a place that nobody chose. */
async function post(scope: Scope, { url, secret }: Destination, id: string, body: string, signal: AbortSignal) {
  const { Webhook } = await import("standardwebhooks");
  const [target, now] = [new URL(url), new Date()];
  const headers = {
    "user-agent": "threatkeep",
    "content-type": "application/json",
    "webhook-id": id,
    "webhook-timestamp": String(Math.floor(now.getTime() / SECOND)),
    "webhook-signature": new Webhook(secret).sign(id, now, body),
    ...credentialsIn(target),
  };
  const guard = { ...addressGuard(scope.directory), approve: (addresses: string[]) => checkHosts(scope, addresses) };
  const response = await send(target, { headers, body }, guard, signal);
  if (response.statusCode < 200 || response.statusCode > 299) throw statusRefusal(response, "The receiver");
}

export function mailServerOf({ directory }: Scope) {
  const server = readSmtpUrl(directory.setting("smtpUrl") ?? "");
  if (server) return server;
  throw invalid("To send mail, an instance administrator must name the mail server in the setting smtpUrl.");
}

/** An instance administrator has named the mail server, so it may be on a private network. */
async function mail(scope: Scope, to: string, message: Message, signal: AbortSignal): Promise<void> {
  const { host, port, ...security } = mailServerOf(scope);
  await checkHosts(scope, [host]);
  const { createTransport } = await import("nodemailer");
  const lookup = guardedLookup({ mayReach: () => true, approve: (addresses) => checkHosts(scope, addresses) });
  const connection = connect({ host, port, lookup, signal }).on("error", () => {});
  await once(connection, "connect");
  const from = scope.directory.setting("smtpFrom") ?? `threatkeep@${hostname()}`;
  const transport = createTransport({ host, port, connection, servername: isIP(host) ? undefined : host, ...security });
  await transport.sendMail({
    from: { name: "threatkeep", address: from },
    to: { name: "", address: to },
    messageId: `<${message.id}@${from.split("@")[1]}>`,
    headers: { "auto-submitted": "auto-generated" },
    ...mailOf(message),
  });
}

export async function sendMessage(scope: Scope, channel: ChannelRow, message: Message, stop?: AbortSignal) {
  const destination = destinationOf(scope.store, channel);
  await checkDestination(scope, destination.url);
  const recipient = recipientOf(destination.url);
  const [timeout, finished] = [AbortSignal.timeout(TIME_LIMIT), new AbortController()];
  const signal = AbortSignal.any([timeout, finished.signal, ...(stop ? [stop] : [])]);
  try {
    if (recipient) await mail(scope, recipient, message, signal);
    else await post(scope, destination, message.id, webhookBody(channel.format, message), signal);
  } catch (error) {
    if (error instanceof Refusal || stop?.aborted) throw error;
    const who = recipient ? "The mail server" : "The receiver";
    if (timeout.aborted) throw invalid(`${who} did not answer within ${formatDuration(TIME_LIMIT)}.`);
    throw invalid(`${who} did not take the message: ${shorten(causeOf(error).replaceAll("\0", ""), 300)}.`);
  } finally {
    finished.abort();
  }
}
