import compress from "@fastify/compress";
import type { FastifyInstance } from "fastify";

/**
 * Adds routes whose streamed answers are gzipped for a client that accepts that. They get a context of their
 * own, so that no other route pays for the hooks.
 */
export function withGzip(app: FastifyInstance, level: number, addRoutes: (context: FastifyInstance) => unknown): void {
  app.register(async (context) => {
    await context.register(compress, { encodings: ["gzip"], zlibOptions: { level }, globalDecompression: false });
    await addRoutes(context);
  });
}
