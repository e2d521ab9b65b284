// The built console: one page for every address, and its scripts, styles and fonts.
import { readdir, readFile } from "node:fs/promises";
import { extname } from "node:path";
import { promisify } from "node:util";
import { gzip } from "node:zlib";
import type { FastifyInstance, FastifyReply } from "fastify";
import { randomToken } from "../../core/storage/index.ts";
import { notFound, Refusal } from "../../values/errors.ts";

const BUILT = new URL("../../console/", import.meta.url);
/** Stands in the built page wherever the nonce goes. console/vite.config.ts puts it there. */
const NONCE_PLACEHOLDER = "NONCE_PLACEHOLDER";

/** The first segment of each page's address. */
const SECTIONS = (
  "welcome search indicators groups tasks victims tags labels imports feeds block-lists warning-lists " +
  "audit admin reference"
).split(" ");

const MEDIA_TYPES: Record<string, string> = {
  ".js": "text/javascript; charset=utf-8",
  ".css": "text/css; charset=utf-8",
  ".svg": "image/svg+xml",
  ".woff2": "font/woff2",
};

/** The nonce is for the theme, which the component library writes as a style element. No script gets one. */
const policyFor = (nonce: string) =>
  `default-src 'none'; script-src 'self'; style-src 'self' 'nonce-${nonce}'; img-src 'self' data:; font-src 'self'; ` +
  "connect-src 'self'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'";

async function sendPage(reply: FastifyReply) {
  const page = await readFile(new URL("index.html", BUILT), "utf8").catch(() => {
    throw new Refusal("unavailable", 'The console is not built. Run "npm run build".');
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

/** A name holds a hash of its content, so what was read once stays true. */
const assets = new Map<string, { plain: Buffer; zipped: Buffer }>();

async function assetNamed(name: string) {
  const known = assets.get(name);
  if (known) return known;
  const names = await readdir(new URL("assets", BUILT)).catch((): string[] => []);
  if (!names.includes(name)) throw notFound("the console has no such file. Load the page again.");
  const plain = await readFile(new URL(`assets/${name}`, BUILT));
  const asset = { plain, zipped: await promisify(gzip)(plain) };
  assets.set(name, asset);
  return asset;
}

export function pageRoutes(app: FastifyInstance): void {
  app.get("/", (_request, reply) => sendPage(reply));
  for (const path of SECTIONS.flatMap((section) => [`/${section}`, `/${section}/*`])) {
    app.get(path, (_request, reply) => sendPage(reply));
    // Links start with the public address, which may end in /api.
    app.get(`/api${path}`, ({ url }, reply) => reply.redirect(url.slice(url.indexOf("/", 1))));
  }
  app.get("/*", ({ headers }, reply) =>
    headers.accept?.includes("text/html") ? sendPage(reply.code(404)) : reply.callNotFound(),
  );

  app.get<{ Params: { name: string } }>("/console/assets/:name", async ({ params: { name }, headers }, reply) => {
    const { plain, zipped } = await assetNamed(name);
    const takesGzip = /\bgzip\b/.test(String(headers["accept-encoding"]));
    if (takesGzip) reply.header("content-encoding", "gzip");
    return reply
      .headers({
        "content-type": MEDIA_TYPES[extname(name)] ?? "application/octet-stream",
        "cache-control": "public, max-age=31536000, immutable",
        vary: "accept-encoding",
      })
      .send(takesGzip ? zipped : plain);
  });
}
