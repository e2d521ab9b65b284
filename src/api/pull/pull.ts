// Where firewalls fetch block lists. They cannot sign, so the address holds a token, and is never logged.

import { pipeline, Readable } from "node:stream";
import { createGzip } from "node:zlib";
import type { FastifyInstance } from "fastify";
import { listText, listWithToken, PULL_PATH, rulesOf, versionOf } from "../../features/block-lists/index.ts";
import { LIST_FORMATS, listFormats } from "../../formats/block-lists/index.ts";
import { object, oneOf, optional, parse } from "../../values/fields.ts";
import { tidyQuery } from "../http/paths.ts";
import type { Site } from "../threatconnect/mount.ts";

const query = object({ format: optional(oneOf(LIST_FORMATS)) });

const holdsTag = (ifNoneMatch = "", tag: string) => ifNoneMatch === "*" || ifNoneMatch.includes(`"${tag}"`);
const takesGzip = (acceptEncoding = "") => /\bgzip\b(?!\s*;\s*q=0(\.0*)?\s*(,|$))/i.test(acceptEncoding);

export function mountPull(app: FastifyInstance, { store }: Site): void {
  app.route<{ Params: { token: string }; Querystring: Record<string, string | string[]> }>({
    method: ["GET", "HEAD"],
    url: `${PULL_PATH}/:token`,
    async handler(request, reply) {
      const { scope, list } = await listWithToken(store, request.params.token);
      const rules = await rulesOf(scope, list, parse(query, tidyQuery(request.query), "The query").format);
      const version = await versionOf(rules);
      // Weak, since the list is the same whether or not it is compressed.
      reply.headers({ etag: `W/"${version.tag}"`, "cache-control": "private, no-cache", vary: "accept-encoding" });
      if (holdsTag(request.headers["if-none-match"], version.tag)) return reply.code(304).send();

      reply.type(listFormats[rules.format].mediaType);
      const text = Readable.from(request.method === "HEAD" ? [] : listText(rules, version), { objectMode: false });
      if (!takesGzip(request.headers["accept-encoding"])) return reply.send(text);
      // A failure of either stream reaches the reply, so the callback has nothing to do.
      return reply.header("content-encoding", "gzip").send(pipeline(text, createGzip({ level: 3 }), () => {}));
    },
  });
}
