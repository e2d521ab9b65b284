// Puts the server's parts together.

import { randomBytes } from "node:crypto";
import { createServer, type Server } from "node:http";
import Fastify, { type FastifyBaseLogger, type FastifyInstance, type FastifyRequest, LogController } from "fastify";
import { Admission } from "../core/admission/index.ts";
import type { Store } from "../core/storage/index.ts";
import { notFound, Refusal } from "../values/errors.ts";
import { type DescribeNode, serveConsole } from "./console/index.ts";
import { sendFailure } from "./http/failures.ts";
import { mountMonitoring } from "./http/monitoring.ts";
import type { NodeHealth } from "./http/node-health.ts";
import { tidyTarget } from "./http/paths.ts";
import type { Metrics } from "./http/prometheus.ts";
import { dropSlowClients, listenerOptions, MAX_HEADER_BYTES, refuseUnreadable } from "./http/slow-clients.ts";
import { isForMisp } from "./misp/keys.ts";
import { MISP_TARGET, mountMisp } from "./misp/mount.ts";
import { mountPull } from "./pull/pull.ts";
import { mountTaxii1 } from "./taxii/taxii1.ts";
import { mountTaxii2 } from "./taxii/taxii2.ts";
import { mount, type Site } from "./threatconnect/mount.ts";
import { mountOpenApi } from "./threatconnect/openapi/index.ts";
import { apiRoutes } from "./threatconnect/route-table.ts";
import { checkSignature } from "./threatconnect/signing.ts";

export interface AppOptions {
  store: Store;
  log: FastifyBaseLogger;
  tls: { cert: string; key: string };
  publicUrl?: string;
  /** The addresses or blocks of the proxies whose X-Forwarded headers are trusted. */
  trustProxy?: string[];
  /** How long a client may keep the server waiting, in milliseconds. */
  clientTimeout: number;
  health: NodeHealth;
  metrics?: Metrics;
  describeNode: DescribeNode;
}

const isHttps = (request: FastifyRequest) => "encrypted" in request.socket || request.protocol === "https";

function originOf({ host }: FastifyRequest): string {
  return `https://${/^[\w.:[\]-]{1,260}$/.test(host) ? host : "localhost"}`;
}

export function createApp(options: AppOptions): FastifyInstance {
  const { store, log, tls, publicUrl, trustProxy, clientTimeout, health, metrics } = options;
  const node = randomBytes(4).toString("hex");
  let requests = 0;
  const app: FastifyInstance = Fastify({
    https: { ...tls, ...listenerOptions(clientTimeout) },
    clientErrorHandler: refuseUnreadable,
    loggerInstance: log,
    // Fastify would log each path, and paths hold indicators and tokens.
    logController: new LogController({ disableRequestLogging: true }),
    genReqId: () => `${node}-${(++requests).toString(36)}`,
    trustProxy: trustProxy ?? false,
    rewriteUrl: (request) => (isForMisp(request) ? MISP_TARGET : tidyTarget(request.url ?? "/")),
    routerOptions: { caseSensitive: false, ignoreTrailingSlash: true, maxParamLength: MAX_HEADER_BYTES },
    frameworkErrors: sendFailure,
    return503OnClosing: false,
  });
  dropSlowClients(app.server, clientTimeout);
  const admission = new Admission();
  metrics?.watchBudget(admission.budget);
  mountMonitoring(app, health, metrics);
  // These methods are declared to have no body, so that Fastify leaves every body for the routes to read.
  for (const method of ["POST", "PUT", "DELETE", "PATCH", "OPTIONS"]) {
    app.addHttpMethod(method, { hasBody: false, overrideExisting: true });
  }
  app.setErrorHandler((error, request, reply) => sendFailure(error, request, reply));
  app.setNotFoundHandler((request, reply) => sendFailure(notFound("the API is under /v2."), request, reply));
  app.addHook("onRequest", (request, reply, next) => {
    reply.header("x-content-type-options", "nosniff");
    next(isHttps(request) ? undefined : new Refusal("unsigned", "Requests must be made over HTTPS."));
  });

  const site: Site = { store, admission, originOf: (request) => publicUrl ?? originOf(request) };
  mount(app, site, { prefix: "/v2", routes: apiRoutes, identify: checkSignature, countsRequests: true });
  mountOpenApi(app);
  mountPull(app, site);
  mountTaxii1(app, site);
  mountTaxii2(app, site);
  mountMisp(app, site);
  serveConsole(app, site, options.describeNode);
  return app;
}

/** The same app without TLS, for use behind a proxy that handles TLS itself. */
export function plainListener(app: FastifyInstance, clientTimeout: number): Server {
  const server = createServer(listenerOptions(clientTimeout), app.routing).on("clientError", refuseUnreadable);
  dropSlowClients(server, clientTimeout);
  return server;
}
