// Firewalls fetch block lists here. They cannot sign a request, so the address holds a token and is never logged.

import { Readable } from "node:stream";
import type { FastifyInstance } from "fastify";
import { COSTS } from "../../core/admission/index.ts";
import { entityTagOf, listText, listWithToken, PULL_PATH, readList } from "../../features/block-lists/index.ts";
import { LIST_FORMATS, listFormats } from "../../formats/block-lists/index.ts";
import { object, oneOf, optional, parse } from "../../values/fields.ts";
import { withGzip } from "../http/compression.ts";
import { tidyQuery } from "../http/paths.ts";
import type { Site } from "../threatconnect/mount.ts";

const query = object({ format: optional(oneOf(LIST_FORMATS)) });

const holdsTag = (ifNoneMatch = "", tag: string) => ifNoneMatch === "*" || ifNoneMatch.includes(`"${tag}"`);
/** A list may be very long, and the lower levels of gzip are several times as fast. */
const GZIP_LEVEL = 3;

export const mountPull = (app: FastifyInstance, site: Site) =>
  withGzip(app, GZIP_LEVEL, (context) => addPullRoute(context, site));

function addPullRoute(app: FastifyInstance, { store, admission }: Site): void {
  app.route<{ Params: { token: string }; Querystring: Record<string, string | string[]> }>({
    method: ["GET", "HEAD"],
    url: `${PULL_PATH}/:token`,
    async handler(request, reply) {
      const { scope, list } = await listWithToken(store, request.params.token);
      const asked = parse(query, tidyQuery(request.query), "The query");
      const current = await readList(scope, list);
      const format = asked.format ?? current.rules.list.format;
      const tag = entityTagOf(current, format);
      // The tag is weak, because it is the same whether or not the list is compressed.
      reply.headers({ etag: `W/"${tag}"`, "cache-control": "private, no-cache", vary: "accept-encoding" });
      if (holdsTag(request.headers["if-none-match"], tag)) return reply.code(304).send();

      reply.type(listFormats[format].mediaType);
      if (request.method === "HEAD") return reply.send(Readable.from([], { objectMode: false }));
      // A device that is refused may drop its list, so a pull waits for as long as it takes.
      const ticket = admission.ticket(scope.directory, reply.raw, `list\n${list.id}`, "urgent");
      await ticket.during(async () => {
        await ticket.reserve(COSTS.storedStream);
        reply.send(Readable.from(listText(current, format), { objectMode: false }));
      });
      return reply;
    },
  });
}
