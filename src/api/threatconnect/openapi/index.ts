import type { FastifyInstance } from "fastify";
import { routesByTopic } from "../route-table.ts";
import { openApiDocument } from "./document.ts";

export function mountOpenApi(app: FastifyInstance): void {
  // Made on the first request, to keep it out of the start.
  let document: Buffer | undefined;
  app.get("/openapi.json", (_request, reply) => {
    document ??= Buffer.from(JSON.stringify(openApiDocument(routesByTopic)));
    return reply.header("content-type", "application/json").send(document);
  });
}
