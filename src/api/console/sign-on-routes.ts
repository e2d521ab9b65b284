// The two ends of a sign-in through an identity provider.
import type { FastifyInstance } from "fastify";
import { beginSignOn, CALLBACK_PATH, finishSignOn, openProviders, TICKET_LIFE } from "../../features/accounts/index.ts";
import { line, object, optional, text } from "../../values/fields.ts";
import { SECOND } from "../../values/time.ts";
import type { Site } from "../threatconnect/mount.ts";
import { setCookie } from "./cookie.ts";
import { readBody, sendData, visitOf } from "./requests.ts";
import type { SignOnChoices } from "./schema.ts";

/** It ties the provider's answer to the browser that asked. That answer comes from another site, so it must be Lax. */
const TICKET_COOKIE = "__Host-threatkeep-sign-on";
const TICKET_OPTIONS = { path: "/", httpOnly: true, secure: true, sameSite: "lax" } as const;

export function signOnRoutes(app: FastifyInstance, site: Site): void {
  const { store } = site;

  app.get("/console/sign-on", async (request, reply) => {
    const providers = await openProviders({ store, directory: await store.directory() });
    return sendData(reply, {
      providers: providers.map(({ name }) => name),
      origin: new URL(site.originOf(request)).origin,
    } satisfies SignOnChoices);
  });

  app.post("/console/sign-on", async (request, reply) => {
    const body = await readBody(site, request, object({ provider: line(100), returnTo: optional(text(10_000)) }));
    const wanted = { name: body.provider, origin: site.originOf(request), returnTo: body.returnTo ?? "/" };
    const begun = await beginSignOn(store, visitOf(request), wanted);
    if ("failure" in begun) return sendData(reply, begun);
    reply.setCookie(TICKET_COOKIE, begun.ticket, { ...TICKET_OPTIONS, maxAge: TICKET_LIFE / SECOND });
    return sendData(reply, { url: begun.url });
  });

  app.get(CALLBACK_PATH, { exposeHeadRoute: false }, async (request, reply) => {
    const query = new URLSearchParams(/\?(.*)/.exec(request.originalUrl)?.[1]);
    const ticket = request.cookies[TICKET_COOKIE];
    const { token, failure, returnTo } = await finishSignOn(store, visitOf(request), ticket, query);
    if (token) setCookie(reply.clearCookie(TICKET_COOKIE, TICKET_OPTIONS), token);
    // The page is told only which failure it was, so that a link cannot put words of its own on the sign-in page.
    return reply.redirect(failure ? `${returnTo}#sign-on=${failure}` : returnTo, 303);
  });
}
