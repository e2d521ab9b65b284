import cookie from "@fastify/cookie";
import type { FastifyInstance } from "fastify";
import { mount, type Site } from "../threatconnect/mount.ts";
import { apiRoutes } from "../threatconnect/route-table.ts";
import { requireSession } from "./cookie.ts";
import { pageRoutes } from "./pages.ts";
import { sessionRoutes } from "./session-routes.ts";

/** The pages, their sessions, and the API again for callers who hold a session's cookie. */
export function serveConsole(app: FastifyInstance, site: Site): void {
  pageRoutes(app);
  app.register(async (signedIn) => {
    await signedIn.register(cookie);
    signedIn.addHook("onRequest", async (_request, reply) => {
      // An uploaded file has the console's origin, so a browser must not run or store anything in these answers.
      reply.headers({ "content-security-policy": "default-src 'none'; sandbox", "cache-control": "no-store" });
    });
    sessionRoutes(signedIn, site.store);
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
