import type { FastifyInstance } from "fastify";
import { routesByTopic } from "../route-table.ts";
import { openApiDocument } from "./document.ts";

export function mountOpenApi(app: FastifyInstance): void {
  // The document is made on the first request, so that it does not slow down the start.
  let document: Buffer | undefined;
  app.get("/openapi.json", (_request, reply) => {
    document ??= Buffer.from(JSON.stringify(openApiDocument(routesByTopic)));
    return reply.header("content-type", "application/json").send(document);
  });
}
