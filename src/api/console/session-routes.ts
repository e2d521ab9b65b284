// Signing in and out, and setting one's own password.
import type { FastifyInstance, FastifyReply, FastifyRequest } from "fastify";
import type { z } from "zod";
import type { Account, Caller } from "../../core/access/index.ts";
import { bodyBytes, parseJson } from "../../core/routes/index.ts";
import type { Store } from "../../core/storage/index.ts";
import {
  endSession,
  linkAccount,
  sessionAccount,
  setOwnPassword,
  signIn,
  startSession,
} from "../../features/accounts/index.ts";
import { collect } from "../../io/bytes.ts";
import { invalid } from "../../values/errors.ts";
import { line, object, optional, parse, text } from "../../values/fields.ts";
import { sendJson } from "../http/failures.ts";
import { success } from "../threatconnect/envelope.ts";
import { requireOwnPage, requireSession, setCookie, tokenOf } from "./cookie.ts";
import { sessionView } from "./session-view.ts";

const MAX_BODY_BYTES = 16 * 1024;
const SHORTEST_PASSWORD = 12;
const password = text(1000);

function requireLongEnough(newPassword: string): void {
  if ([...newPassword].length >= SHORTEST_PASSWORD) return;
  throw invalid(`The password must have at least ${SHORTEST_PASSWORD} characters.`);
}

export function sessionRoutes(app: FastifyInstance, store: Store): void {
  async function callerFor(account: Account, request: FastifyRequest, action: string): Promise<Caller> {
    return { store, directory: await store.directory(), account, action, requestId: request.id };
  }

  /** Requires JSON, because a page of another site can send a form without permission but cannot send JSON. */
  async function readBody<T extends z.ZodType>(request: FastifyRequest, schema: T) {
    requireOwnPage(request);
    if (!request.headers["content-type"]?.startsWith("application/json")) throw invalid("The body must be JSON.");
    const bytes = await collect(bodyBytes(request, MAX_BODY_BYTES, "The body"));
    return parse(schema, parseJson(bytes, await store.directory()));
  }

  const checkPassword = ({ ip, id }: FastifyRequest, userName: string, password: string) =>
    signIn(store, { kind: "console", userName, password, address: ip, requestId: id });

  function sendRefusal(reply: FastifyReply, message: string, retryAfter?: number) {
    if (retryAfter) reply.header("retry-after", retryAfter);
    return sendJson(reply, retryAfter ? 429 : 401, { status: "Failure", message });
  }

  function sendCookie(reply: FastifyReply, token?: string) {
    setCookie(reply, token);
    return sendJson(reply, 200, success());
  }

  app.get("/console/session", async (request, reply) => {
    requireOwnPage(request);
    const token = tokenOf(request);
    const account = token && (await sessionAccount(store, await store.directory(), token));
    const session = account ? sessionView(await callerFor(account, request, "Read the session"), token) : null;
    return sendJson(reply, 200, success({ session }));
  });

  app.post("/console/session", async (request, reply) => {
    const body = await readBody(request, object({ userName: line(), password }));
    const result = await checkPassword(request, body.userName, body.password);
    if (!result.account) return sendRefusal(reply, result.refusal, result.retryAfter);
    return sendCookie(reply, await startSession(store, result.account));
  });

  app.delete("/console/session", async (request, reply) => {
    const { account, token } = await requireSession(store, await store.directory(), request);
    await endSession(await callerFor(account, request, "Sign out"), token);
    return sendCookie(reply);
  });

  app.put("/console/password", async (request, reply) => {
    const { account } = await requireSession(store, await store.directory(), request);
    const body = await readBody(request, object({ currentPassword: password, password }));
    requireLongEnough(body.password);
    const result = await checkPassword(request, account.userName, body.currentPassword);
    if (!result.account) {
      return sendRefusal(
        reply,
        result.retryAfter ? result.refusal : "The current password is wrong.",
        result.retryAfter,
      );
    }
    const caller = await callerFor(result.account, request, "Change own password");
    return sendCookie(reply, await setOwnPassword(caller, body.password));
  });

  // Without a password this only says whose link it is, so that the page can tell at once if the link has expired.
  app.post("/console/link", async (request, reply) => {
    const body = await readBody(request, object({ token: text(200), password: optional(password) }));
    const account = await linkAccount(store, await store.directory(), body.token);
    if (body.password === undefined) return sendJson(reply, 200, success({ userName: account.userName }));
    requireLongEnough(body.password);
    const caller = await callerFor(account, request, "Set the first password");
    return sendCookie(reply, await setOwnPassword(caller, body.password));
  });
}
