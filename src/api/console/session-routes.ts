// Signing in with a password, and signing out.
import type { FastifyInstance } from "fastify";
import {
  linkAccount,
  sessionAccount,
  setFirstPassword,
  signInWithPassword,
  signOut,
  takeSecondStep,
} from "../../features/accounts/index.ts";
import { line, object, optional, text } from "../../values/fields.ts";
import type { Site } from "../threatconnect/mount.ts";
import { requireOwnPage, setCookie, tokenOf } from "./cookie.ts";
import { password, readBody, requireLongEnough, sendData, sendProgress, signedIn, visitOf } from "./requests.ts";
import { sessionView } from "./session-view.ts";

export function sessionRoutes(app: FastifyInstance, site: Site): void {
  const { store } = site;

  app.get("/console/session", async (request, reply) => {
    requireOwnPage(request);
    const [token, directory] = [tokenOf(request), await store.directory()];
    const account = token && (await sessionAccount(store, directory, token));
    const session = account ? sessionView({ store, directory, account, action: "Read the session" }, token) : null;
    return sendData(reply, { session });
  });

  app.post("/console/session", async (request, reply) => {
    const body = await readBody(site, request, object({ userName: line(), password }));
    return sendProgress(reply, await signInWithPassword(store, body.userName, body.password, visitOf(request)));
  });

  app.post("/console/session/code", async (request, reply) => {
    const { ticket, code } = await readBody(site, request, object({ ticket: text(2000), code: text(100) }));
    return sendProgress(reply, await takeSecondStep(store, ticket, code, visitOf(request)));
  });

  app.delete("/console/session", async (request, reply) => {
    const { caller, token } = await signedIn(site, request, "Sign out");
    await signOut(caller, token);
    setCookie(reply);
    return sendData(reply);
  });

  // Without a password this only says whose link it is, so that the page can tell at once if the link has expired.
  app.post("/console/link", async (request, reply) => {
    const body = await readBody(site, request, object({ token: text(200), password: optional(password) }));
    const directory = await store.directory();
    const account = await linkAccount(store, directory, body.token);
    if (body.password === undefined) return sendData(reply, { userName: account.userName });
    requireLongEnough(body.password);
    const caller = { store, directory, account, action: "Set the first password", requestId: request.id };
    return sendProgress(reply, await setFirstPassword(caller, body.password, visitOf(request)));
  });
}
