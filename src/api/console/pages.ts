// The built console: one page for every address, and its scripts, styles and fonts.

import { readFile } from "node:fs/promises";
import { fileURLToPath } from "node:url";
import { constants } from "node:zlib";
import serveStatic from "@fastify/static";
import type { FastifyInstance, FastifyReply, FastifyRequest } from "fastify";
import Negotiator from "negotiator";
import { randomToken } from "../../core/storage/index.ts";
import { notFound, Refusal } from "../../values/errors.ts";
import { withGzip } from "../http/compression.ts";
import { sendFailure } from "../http/failures.ts";

const BUILT = new URL("../../console/", import.meta.url);
/** The built page has this wherever the nonce belongs. console/vite.config.ts puts it there. */
const NONCE_PLACEHOLDER = "NONCE_PLACEHOLDER";

/** The first segment of each page's address. */
const SECTIONS = (
  "welcome account search events indicators groups tasks victims tags labels imports feeds block-lists warning-lists " +
  "alerts catalog hunt disputed ageing source-report traffic audit admin reference"
).split(" ");

/** The nonce is for the theme, which the component library writes as a style element. No script gets one. */
const policyFor = (nonce: string) =>
  `default-src 'none'; script-src 'self'; style-src 'self' 'nonce-${nonce}'; img-src 'self' data:; font-src 'self'; ` +
  "connect-src 'self'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'";

async function sendPage(reply: FastifyReply) {
  const page = await readFile(new URL("index.html", BUILT), "utf8").catch(() => {
    throw new Refusal("unavailable", "This installation has no console, because its pages were not built.");
  });
  const nonce = randomToken(16);
  return reply
    .headers({
      "content-type": "text/html; charset=utf-8",
      "content-security-policy": policyFor(nonce),
      "cache-control": "no-store",
      "cross-origin-opener-policy": "same-origin",
      "referrer-policy": "no-referrer",
    })
    .send(page.replaceAll(NONCE_PLACEHOLDER, nonce));
}

async function assetRoutes(app: FastifyInstance) {
  app.setNotFoundHandler((request, reply) =>
    sendFailure(notFound("the console has no such file. Load the page again."), request, reply),
  );
  await app.register(serveStatic, {
    root: fileURLToPath(new URL("assets", BUILT)),
    serve: false,
    // A file's name holds a hash of its content, so a browser never needs to ask for it again.
    maxAge: "1y",
    immutable: true,
    etag: false,
    lastModified: false,
    acceptRanges: false,
    allowedPath: (name) => /^\w[\w.-]*$/.test(name),
    setHeaders: (response) => response.setHeader("vary", "accept-encoding"),
  });
  app.get<{ Params: { name: string } }>("/:name", ({ params }, reply) =>
    // The library still gives scripts their older type, application/javascript.
    params.name.endsWith(".js")
      ? reply.type("text/javascript; charset=utf-8").sendFile(params.name, { contentType: false })
      : reply.sendFile(params.name),
  );
}

/** A browser names HTML when it opens a page. A program that accepts any type gets the API's error. */
export const asksForPage = ({ headers }: Pick<FastifyRequest, "headers">) =>
  new Negotiator({ headers }).mediaTypes().includes("text/html");

export function pageRoutes(app: FastifyInstance): void {
  app.get("/", (_request, reply) => sendPage(reply));
  for (const path of SECTIONS.flatMap((section) => [`/${section}`, `/${section}/*`])) {
    app.get(path, (_request, reply) => sendPage(reply));
    // Links start with the public address, which may end in /api.
    app.get(`/api${path}`, ({ url }, reply) => reply.redirect(url.slice(url.indexOf("/", 1))));
  }
  app.get("/*", (request, reply) => (asksForPage(request) ? sendPage(reply.code(404)) : reply.callNotFound()));

  withGzip(app, constants.Z_DEFAULT_COMPRESSION, (context) =>
    context.register(assetRoutes, { prefix: "/console/assets" }),
  );
}
