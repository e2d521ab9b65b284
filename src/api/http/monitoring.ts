// What an operator watches: the request log, /healthz and /metrics.
import type { FastifyInstance, FastifyReply, FastifyRequest } from "fastify";
import { sameSecret } from "../../core/storage/index.ts";
import { forStrangers } from "../../features/health/index.ts";
import { notFound, Refusal } from "../../values/errors.ts";
import { sendJson } from "./failures.ts";
import type { NodeHealth } from "./node-health.ts";
import type { Metrics } from "./prometheus.ts";

declare module "fastify" {
  interface FastifyRequest {
    /** For the log, once the caller is known. */
    userName?: string;
    /** For the log, where one handler serves many routes. */
    routeName?: string;
  }
}

/** The status that nginx logs when a client leaves before its answer is complete. */
const CLIENT_LEFT = 499;
const NOT_CHECKED = { check: "database", message: "The database was too slow to say what else is wrong.", count: 1 };
const POLLED = new Set(["/healthz", "/metrics"]);

/** Only the route's pattern is recorded: paths and queries hold indicators and tokens. */
function record(request: FastifyRequest, reply: FastifyReply, ip: string, metrics?: Metrics): void {
  const { method, userName: user } = request;
  const route = request.routeName ?? request.routeOptions.url ?? "none";
  const status = reply.raw.writableFinished ? reply.statusCode : CLIENT_LEFT;
  const ms = Math.round(reply.elapsedTime * 10) / 10;
  metrics?.countRequest(method, route, status, reply.elapsedTime);
  if (status !== 200 || !POLLED.has(route)) request.log.info({ method, route, status, ms, user, ip }, "request");
}

export function mountMonitoring(app: FastifyInstance, health: NodeHealth, metrics?: Metrics): void {
  app.decorateRequest("userName", undefined);
  app.decorateRequest("routeName", undefined);
  app.addHook("onRequest", (request, reply, next) => {
    const { ip } = request;
    reply.raw.once("close", () => record(request, reply, ip, metrics));
    reply.header("x-request-id", request.id);
    next();
  });

  app.get("/healthz", async ({ query }, reply) => {
    const { failure, warnings: found } = await health.report();
    if (failure) throw new Refusal("unavailable", failure);
    const warnings = found ? forStrangers(found) : [NOT_CHECKED];
    reply.header("cache-control", "no-store");
    if (warnings.length === 0) return sendJson(reply, 200, { status: "Success" });
    // A monitor that sees only the status asks for `strict`. A load balancer must not.
    if (!("strict" in Object(query))) return sendJson(reply, 200, { status: "Success", warnings });
    return sendJson(reply, 503, {
      status: "Failure",
      message: warnings.map(({ message }) => message).join(" "),
      warnings,
    });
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
