import cookie from "@fastify/cookie";
import type { FastifyInstance } from "fastify";
import { readableScopes } from "../../core/access/index.ts";
import { placeOfEvent } from "../../core/misp-events/index.ts";
import { SignInRefusal } from "../../features/accounts/index.ts";
import { notFound } from "../../values/errors.ts";
import { quote } from "../../values/text.ts";
import { sendFailure, sendJson } from "../http/failures.ts";
import { mount, type Site } from "../threatconnect/mount.ts";
import { apiRoutes } from "../threatconnect/route-table.ts";
import { accountRoutes } from "./account-routes.ts";
import { requireSession } from "./cookie.ts";
import { pageRoutes } from "./pages.ts";
import { sendData, signedIn as signedInAs } from "./requests.ts";
import type { EventPlace, ServerAccess } from "./schema.ts";
import { sessionRoutes } from "./session-routes.ts";
import { signOnRoutes } from "./sign-on-routes.ts";

/** What only the process knows of its certificate and its data folder. `host` is the name that clients will use. */
export type DescribeNode = (host: string) => Omit<ServerAccess, "url">;

/** The pages, their sessions, and the API again for callers who hold a session's cookie. */
export function serveConsole(app: FastifyInstance, site: Site, describeNode: DescribeNode): void {
  pageRoutes(app);
  app.register(async (signedIn) => {
    await signedIn.register(cookie);
    signedIn.addHook("onRequest", async (_request, reply) => {
      // An uploaded file has the console's origin, so a browser must not run or store anything in these answers.
      reply.headers({ "content-security-policy": "default-src 'none'; sandbox", "cache-control": "no-store" });
    });
    signedIn.setErrorHandler((error, request, reply) => {
      if (!(error instanceof SignInRefusal)) return sendFailure(error, request, reply);
      if (error.retryAfter) reply.header("retry-after", error.retryAfter);
      return sendJson(reply, error.retryAfter ? 429 : 401, { status: "Failure", message: error.message });
    });
    for (const addRoutes of [sessionRoutes, signOnRoutes, accountRoutes]) addRoutes(signedIn, site);
    // What a page needs to write a credentials file, and to warn before it changes the key that the commands use.
    signedIn.get("/console/access", async (request, reply) => {
      const { account } = await requireSession(site.store, await site.store.directory(), request);
      const url = site.originOf(request);
      const { adminFileUser, ...trust } = describeNode(new URL(url).hostname.replace(/^\[|\]$/g, ""));
      return sendData(reply, { url, ...trust, ...(account.instanceAdmin && { adminFileUser }) } satisfies ServerAccess);
    });
    // MISP's clients link to an event by its id or UUID, and the page at that address asks here where it is.
    signedIn.get<{ Params: { id: string } }>("/console/mispEvents/:id", async (request, reply) => {
      const { caller } = await signedInAs(site, request, "Find a MISP event");
      const place = await placeOfEvent({ scopes: readableScopes(caller) }, request.params.id);
      if (!place) throw notFound(`no event ${quote(request.params.id)}.`);
      return sendData(reply, place satisfies EventPlace);
    });
    mount(signedIn, site, {
      prefix: "/console/api",
      routes: apiRoutes,
      async identify(request, directory) {
        const { account } = await requireSession(site.store, directory, request);
        return { account };
      },
    });
  });
}
