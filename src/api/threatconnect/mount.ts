// Serves the route table under a prefix, to the callers that `identify` accepts.

import { Readable } from "node:stream";
import type { FastifyInstance, FastifyReply, FastifyRequest } from "fastify";
import type { Account, Directory } from "../../core/access/index.ts";
import { type Caller, type CallerScope, requireInstanceAdmin, scopeIn } from "../../core/access/index.ts";
import { type Admission, COSTS, type Ticket } from "../../core/admission/index.ts";
import {
  Answer,
  atMostOnce,
  costOf,
  discardBody,
  type Params,
  type Route,
  readJson,
  SlicedList,
} from "../../core/routes/index.ts";
import type { Store } from "../../core/storage/index.ts";
import { invalid, notFound, Refusal } from "../../values/errors.ts";
import { parse } from "../../values/fields.ts";
import { quote } from "../../values/text.ts";
import { sendFailure } from "../http/failures.ts";
import { decodeParams, tidyQuery } from "../http/paths.ts";
import { type Dialect, isFromSdk, leniencyOf } from "./dialect.ts";
import { enveloped, envelopedSlices } from "./envelope.ts";
import { asXmlIfPreferred, wantsXml } from "./xml-answers.ts";

export interface Identity {
  account: Account;
  dialect?: Dialect;
}

/** What every part of the server is given. */
export interface Site {
  store: Store;
  admission: Admission;
  /** The start of a link to this server, for this request. */
  originOf(request: FastifyRequest): string;
}

export interface Mount {
  prefix: string;
  routes: readonly Route[];
  /** Throws a refusal if the caller is unknown. It runs before any other part of the request is read. */
  identify(request: FastifyRequest, directory: Directory): Identity | Promise<Identity>;
  /** Its callers hold keys, to which the setting maxRequestsPerMinute applies. */
  countsRequests?: boolean;
}

export const isAdministration = (route: Route) => route.path.startsWith("/admin/");

async function scopeFor(
  caller: Caller,
  route: Route,
  params: Params,
  named: unknown,
  request: FastifyRequest,
): Promise<CallerScope> {
  if (Array.isArray(named)) throw invalid("owner must be given once.");
  // threatconnect-python sends the word None when it has no owner.
  const isAbsent =
    named === undefined || (named === "None" && isFromSdk(request) && !caller.directory.ownerNamed(named));
  if (!isAbsent) return scopeIn(caller, String(named));
  return (await route.locate?.(caller, params, request)) ?? scopeIn(caller);
}

async function answer(
  site: Site,
  route: Route,
  caller: Caller,
  request: FastifyRequest,
  ticket: Ticket,
): Promise<Answer<object>> {
  if (isAdministration(route)) requireInstanceAdmin(caller);
  else if (!caller.directory.setting("apiEnabled")) {
    throw new Refusal("unavailable", "The API is switched off: the instance setting apiEnabled is false.");
  }
  const params = decodeParams(request.params as Params, request.originalUrl);
  const sentQuery = tidyQuery(request.query as Record<string, string | string[]>);
  const scope = await scopeFor(caller, route, params, sentQuery.owner, request);
  const query = route.query && parse(route.query, sentQuery, "The query");
  await ticket.reserve(costOf(route, query, request));
  const sent = route.body && (await readJson(request, ticket, caller.directory, route.takesForm));
  const body = route.body && parse(route.body, sent);
  const result = await route.handle({
    scope,
    params,
    query,
    body,
    sent: Object(sent),
    origin: site.originOf(request),
    leniency: leniencyOf(request),
    request,
    ticket,
  });
  if (result instanceof SlicedList && !wantsXml(route, request)) {
    await ticket.reserve(COSTS.stream);
    return new Answer(200, envelopedSlices(result), { "content-type": "application/json", vary: "accept" });
  }
  const whole = result instanceof SlicedList ? await result.whole() : result;
  const { status, body: content, headers } = whole instanceof Answer ? whole : new Answer(200, whole);
  const { returns } = route;
  const allHeaders = returns.kind === "file" ? { "content-type": returns.mediaType, ...headers } : headers;
  return asXmlIfPreferred(route, new Answer(status, enveloped(returns, content), allHeaders), request);
}

async function send(
  { status, body, headers }: Answer<object>,
  request: FastifyRequest,
  reply: FastifyReply,
  ticket: Ticket,
) {
  if (request.method !== "GET") await discardBody(request);
  const isJson = !(body instanceof Readable || Buffer.isBuffer(body));
  // Fastify would add a charset to the media type of anything but bytes, and clients compare the whole header.
  const content = isJson ? Buffer.from(JSON.stringify(body)) : body;
  if (Buffer.isBuffer(content)) ticket.holdAnswer(content.length);
  if (isJson) reply.header("content-type", "application/json");
  reply.code(status).headers(headers).send(content);
}

/** Neither a program that streams an upload nor a browser that follows a link to a download could try again. */
const patienceOf = ({ upload }: Route, { headers }: FastifyRequest) =>
  upload || headers["sec-fetch-mode"] === "navigate" ? "endless" : "limited";

export function mount(app: FastifyInstance, site: Site, { prefix, routes, identify, countsRequests }: Mount): void {
  const { store, admission } = site;
  if (!app.hasRequestDecorator("dialect")) app.decorateRequest("dialect", "SVC");
  for (const route of routes) {
    app.route({
      method: route.method,
      url: prefix + route.path,
      exposeHeadRoute: false,
      async handler(request, reply) {
        const directory = await store.directory();
        const { account, dialect = "SVC" } = await identify(request, directory);
        request.userName = account.userName;
        request.dialect = dialect;
        const caller = { store, directory, account, action: route.action, requestId: request.id };
        const ticket = admission.ticket(directory, reply.raw, account.userName, patienceOf(route, request));
        try {
          // An administrator must be able to undo a limit that is too low.
          if (countsRequests && !(account.instanceAdmin && isAdministration(route)))
            admission.countRequest(directory, account);
          await ticket.during(async () => {
            const answered = await atMostOnce(caller, request, (caller) =>
              answer(site, route, caller, request, ticket),
            );
            await send(answered, request, reply, ticket);
          });
          return reply;
        } catch (error) {
          return sendFailure(error, request, reply, route.batchFailures);
        }
      },
    });
  }
  // An unknown path needs a known caller too, so that a stranger cannot learn which paths exist.
  for (const url of [prefix, `${prefix}/*`]) {
    app.all(url, async (request) => {
      await identify(request, await store.directory());
      throw notFound(`there is no route for ${request.method} ${quote(request.originalUrl.split("?", 1)[0] ?? "")}.`);
    });
  }
}
