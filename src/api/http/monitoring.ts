// What an operator watches: the request log, /healthz and /metrics.
import type { FastifyInstance, FastifyReply, FastifyRequest } from "fastify";
import type { Store } from "../../core/storage/index.ts";
import { sameSecret } from "../../core/storage/index.ts";
import { OUTAGE_WORDS } from "../../db/outage.ts";
import { notFound, Refusal } from "../../values/errors.ts";
import { sendJson } from "./failures.ts";
import type { Metrics } from "./prometheus.ts";

declare module "fastify" {
  interface FastifyRequest {
    /** For the log, once the caller is known. */
    userName?: string;
  }
}

/** The status that nginx logs when a client leaves before its answer is complete. */
const CLIENT_LEFT = 499;
const POLLED = new Set(["/healthz", "/metrics"]);

/** Only the route's pattern is recorded: paths and queries hold indicators and tokens. */
function record(request: FastifyRequest, reply: FastifyReply, ip: string, metrics?: Metrics): void {
  const { method, userName: user } = request;
  const route = request.routeOptions.url ?? "none";
  const status = reply.raw.writableFinished ? reply.statusCode : CLIENT_LEFT;
  const ms = Math.round(reply.elapsedTime * 10) / 10;
  metrics?.countRequest(method, route, status, reply.elapsedTime);
  if (status !== 200 || !POLLED.has(route)) request.log.info({ method, route, status, ms, user, ip }, "request");
}

export function mountMonitoring(app: FastifyInstance, store: Store, metrics?: Metrics): void {
  app.decorateRequest("userName", undefined);
  app.addHook("onRequest", (request, reply, next) => {
    const { ip } = request;
    reply.raw.once("close", () => record(request, reply, ip, metrics));
    reply.header("x-request-id", request.id);
    next();
  });

  app.get("/healthz", async (_request, reply) => {
    const outage = await store.health.outage();
    if (outage) throw new Refusal("unavailable", OUTAGE_WORDS[outage]);
    return sendJson(reply.header("cache-control", "no-store"), 200, { status: "Success" });
  });

  app.get("/metrics", async ({ headers }, reply) => {
    if (!metrics) throw notFound("metrics are switched off. Start the server with THREATKEEP_METRICS_TOKEN set.");
    if (!sameSecret(headers.authorization?.replace(/^Bearer +/i, "") ?? "", metrics.token)) {
      reply.header("www-authenticate", "Bearer");
      throw new Refusal("roleTooLow", 'Send the header "Authorization: Bearer TOKEN", with the metrics token.');
    }
    return reply.type(metrics.contentType).send(await metrics.text());
  });
}
