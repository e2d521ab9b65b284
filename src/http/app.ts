// Puts the server's parts together.
import { randomBytes } from "node:crypto";
import Fastify, { type FastifyBaseLogger, type FastifyInstance, type FastifyRequest } from "fastify";
import { notFound, Refusal } from "../model/errors.ts";
import type { Store } from "../store/store.ts";
import { sendFailure, sendJson } from "./failures.ts";
import { mount, type Site } from "./mount.ts";
import { tidyTarget } from "./paths.ts";
import { mountPull } from "./pull.ts";
import { apiRoutes } from "./routes/index.ts";
import { checkSignature } from "./signing.ts";
import { mountTaxii1 } from "./taxii/taxii1.ts";
import { mountTaxii2 } from "./taxii/taxii2.ts";

/** A URL indicator travels in the path, with up to nine bytes for each of its characters. */
export const MAX_HEADER_BYTES = 128 * 1024;

export interface AppOptions {
  store: Store;
  log: FastifyBaseLogger;
  tls: { cert: string; key: string };
  publicUrl?: string;
  /** Addresses or blocks of the proxies whose X-Forwarded headers are believed. */
  trustProxy?: string[];
}

const isHttps = (request: FastifyRequest) => "encrypted" in request.socket || request.protocol === "https";

function originOf({ host }: FastifyRequest): string {
  return `https://${/^[\w.:[\]-]{1,260}$/.test(host) ? host : "localhost"}`;
}

export function createApp({ store, log, tls, publicUrl, trustProxy }: AppOptions): FastifyInstance {
  const node = randomBytes(4).toString("hex");
  let requests = 0;
  const app: FastifyInstance = Fastify({
    https: { ...tls, maxHeaderSize: MAX_HEADER_BYTES },
    loggerInstance: log,
    // Fastify would log each path, and paths hold indicators and tokens.
    disableRequestLogging: true,
    genReqId: () => `${node}-${(++requests).toString(36)}`,
    trustProxy: trustProxy ?? false,
    rewriteUrl: ({ url = "/" }) => tidyTarget(url),
    routerOptions: { caseSensitive: false, ignoreTrailingSlash: true, maxParamLength: MAX_HEADER_BYTES },
    frameworkErrors: sendFailure,
    return503OnClosing: false,
  });
  // Declared bodiless, so that Fastify leaves every body to body.ts.
  for (const method of ["POST", "PUT", "DELETE", "PATCH", "OPTIONS"]) {
    app.addHttpMethod(method, { hasBody: false, overrideExisting: true });
  }
  app.setErrorHandler((error, request, reply) => sendFailure(error, request, reply));
  app.setNotFoundHandler((request, reply) => sendFailure(notFound("the API is under /v2."), request, reply));
  app.addHook("onRequest", (request, reply, next) => {
    reply.header("x-content-type-options", "nosniff").header("x-request-id", request.id);
    next(isHttps(request) ? undefined : new Refusal("unsigned", "Requests must be made over HTTPS."));
  });

  const site: Site = { store, originOf: (request) => publicUrl ?? originOf(request) };
  app.get("/healthz", async (_request, reply) => {
    await store.directory();
    return sendJson(reply, 200, { status: "Success" });
  });
  mount(app, site, { prefix: "/v2", routes: apiRoutes, identify: checkSignature });
  mountPull(app, site);
  mountTaxii1(app, site);
  mountTaxii2(app, site);
  return app;
}
