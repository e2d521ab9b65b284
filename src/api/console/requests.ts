// What the console's own routes share. They are outside the route table, because they read and set cookies.
import type { FastifyReply, FastifyRequest } from "fastify";
import type { z } from "zod";
import type { Caller } from "../../core/access/index.ts";
import { bodyBytes, parseJson } from "../../core/routes/index.ts";
import type { ConsoleVisit, Progress } from "../../features/accounts/index.ts";
import { collect } from "../../io/bytes.ts";
import { invalid } from "../../values/errors.ts";
import { parse, text } from "../../values/fields.ts";
import { sendJson } from "../http/failures.ts";
import { success } from "../threatconnect/envelope.ts";
import type { Site } from "../threatconnect/mount.ts";
import { requireOwnPage, requireSession, setCookie } from "./cookie.ts";

const MAX_BODY_BYTES = 16 * 1024;
const SHORTEST_PASSWORD = 12;

export const password = text(1000);

export function requireLongEnough(newPassword: string): void {
  if ([...newPassword].length >= SHORTEST_PASSWORD) return;
  throw invalid(`password must have at least ${SHORTEST_PASSWORD} characters.`);
}

/** Requires JSON, because a page of another site can send a form without permission but cannot send JSON. */
export async function readBody<T extends z.ZodType>({ store }: Site, request: FastifyRequest, schema: T) {
  requireOwnPage(request);
  if (!request.headers["content-type"]?.startsWith("application/json")) throw invalid("The body must be JSON.");
  const bytes = await collect(bodyBytes(request, MAX_BODY_BYTES, "The body"));
  return parse(schema, parseJson(bytes, await store.directory()));
}

export const visitOf = (request: FastifyRequest): ConsoleVisit => ({
  address: request.ip,
  userAgent: request.headers["user-agent"],
  requestId: request.id,
  host: request.hostname,
});

export async function signedIn({ store }: Site, request: FastifyRequest, action: string) {
  const directory = await store.directory();
  const { account, token } = await requireSession(store, directory, request);
  return { caller: { store, directory, account, action, requestId: request.id } satisfies Caller, token };
}

export const sendData = (reply: FastifyReply, data?: object) => sendJson(reply, 200, success(data));

/** A session's token goes into the cookie, where scripts cannot read it. */
export function sendProgress(reply: FastifyReply, { token, ...rest }: Progress) {
  if (token) setCookie(reply, token);
  return sendData(reply, rest);
}
