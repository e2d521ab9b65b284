// Firewalls fetch block lists here. They cannot sign a request, so the address holds a token and is never logged.

import { Readable } from "node:stream";
import type { FastifyInstance, FastifyRequest } from "fastify";
import type { Scope } from "../../core/access/index.ts";
import { COSTS } from "../../core/admission/index.ts";
import {
  type BlockList,
  entityTagOf,
  feedFile,
  listText,
  listWithToken,
  PULL_PATH,
  readList,
} from "../../features/block-lists/index.ts";
import { TEXT_FORMATS, textFormat } from "../../formats/block-lists/index.ts";
import { object, oneOf, optional, parse } from "../../values/fields.ts";
import { withGzip } from "../http/compression.ts";
import { tidyQuery } from "../http/paths.ts";
import type { Site } from "../threatconnect/mount.ts";

const query = object({ format: optional(oneOf(TEXT_FORMATS)) });

const holdsTag = (ifNoneMatch = "", tag: string) => ifNoneMatch === "*" || ifNoneMatch.includes(`"${tag}"`);
/** A list may be very long, and the lower levels of gzip are several times as fast. */
const GZIP_LEVEL = 3;

export const mountPull = (app: FastifyInstance, site: Site) =>
  withGzip(app, GZIP_LEVEL, (context) => {
    addPullRoute(context, site, `${PULL_PATH}/:token`);
    addPullRoute(context, site, `${PULL_PATH}/:token/:file`);
  });

interface Answer {
  mediaType: string;
  entityTag?: string;
  cost: number;
  text(): AsyncIterable<Buffer | string>;
}

type Pull = { Params: { token: string; file?: string }; Querystring: Record<string, string | string[]> };

async function answerTo({ params, query: sent }: FastifyRequest<Pull>, scope: Scope, list: BlockList): Promise<Answer> {
  if (params.file) return { ...(await feedFile(scope, list, params.file)), cost: COSTS.stream };
  const asked = parse(query, tidyQuery(sent), "The query");
  const current = await readList(scope, list);
  const format = asked.format ?? current.rules.list.format;
  const [{ mediaType }, entityTag] = [textFormat(format), entityTagOf(current, format)];
  return { mediaType, entityTag, cost: COSTS.storedStream, text: () => listText(current, format) };
}

function addPullRoute(app: FastifyInstance, { store, admission }: Site, url: string): void {
  app.route<Pull>({
    method: ["GET", "HEAD"],
    url,
    async handler(request, reply) {
      const { scope, list } = await listWithToken(store, request.params.token);
      const { mediaType, entityTag, cost, text } = await answerTo(request, scope, list);
      reply.headers({ "cache-control": "private, no-cache", vary: "accept-encoding" });
      // The tag is weak, because it is the same whether or not the list is compressed.
      if (entityTag) reply.header("etag", `W/"${entityTag}"`);
      if (entityTag && holdsTag(request.headers["if-none-match"], entityTag)) return reply.code(304).send();

      reply.type(mediaType);
      if (request.method === "HEAD") return reply.send(Readable.from([], { objectMode: false }));
      // A device that is refused may drop its list, so a pull waits for as long as it takes.
      const ticket = admission.ticket(scope.directory, reply.raw, `list\n${list.id}`, "urgent");
      await ticket.during(async () => {
        await ticket.reserve(cost);
        reply.send(Readable.from(text(), { objectMode: false }));
      });
      return reply;
    },
  });
}
