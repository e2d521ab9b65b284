// What both versions of TAXII share: signing in with HTTP Basic, and sending an answer.
import { isUtf8 } from "node:buffer";
import type { FastifyReply, FastifyRequest } from "fastify";
import type { Caller } from "../../core/access/index.ts";
import type { Ticket } from "../../core/admission/index.ts";
import { discardBody } from "../../core/routes/index.ts";
import { signIn } from "../../features/accounts/index.ts";
import { Refusal } from "../../values/errors.ts";
import type { Site } from "../threatconnect/mount.ts";

/** An error with the HTTP status that the protocol requires. */
export const httpError = (statusCode: number, message: string) => Object.assign(new Error(message), { statusCode });

function basicCredentials({ headers }: FastifyRequest) {
  const [, encoded = ""] = /^Basic +(\S+)$/i.exec(headers.authorization ?? "") ?? [];
  // Both common clients use Python's requests library, which encodes a name as Latin-1.
  const bytes = Buffer.from(encoded, "base64");
  const text = bytes.toString(isUtf8(bytes) ? "utf8" : "latin1");
  const colon = text.indexOf(":");
  return colon < 0 ? undefined : { userName: text.slice(0, colon), password: text.slice(colon + 1) };
}

export async function authenticate(
  { store, admission }: Site,
  request: FastifyRequest,
  reply: FastifyReply,
): Promise<Caller> {
  const credentials = basicCredentials(request);
  const result = credentials
    ? await signIn(store, { kind: "taxii", ...credentials, address: request.ip, requestId: request.id })
    : { refusal: "Sign in with HTTP Basic, using the user name and the password of a TAXII account." };
  if ("refusal" in result) {
    reply.header("www-authenticate", 'Basic realm="threatkeep"');
    if (result.retryAfter) reply.header("retry-after", result.retryAfter);
    throw httpError(401, result.refusal);
  }
  request.userName = result.account.userName;
  const directory = await store.directory();
  if (!directory.setting("apiEnabled")) {
    throw new Refusal("unavailable", "TAXII is switched off: the instance setting apiEnabled is false.");
  }
  admission.countRequest(directory, result.account);
  return { store, directory, account: result.account, action: "TAXII", requestId: request.id };
}

export const ticketOf = ({ admission }: Site, { directory, account }: Caller, reply: FastifyReply) =>
  admission.ticket(directory, reply.raw, account.userName);

/** Sends a buffer, because Fastify would add a charset to a string, and clients compare the whole media type. */
export async function send(
  reply: FastifyReply,
  status: number,
  mediaType: string,
  body: string,
  ticket?: Ticket,
): Promise<void> {
  const bytes = Buffer.from(body);
  ticket?.holdAnswer(bytes.length);
  if (!(await discardBody(reply.request))) reply.header("connection", "close");
  reply.code(status).headers({ "content-type": mediaType, "cache-control": "no-store" }).send(bytes);
}
