// Serves MISP's API at the root. MISP's paths have no fixed shape, so the router sends all of them to one handler.
import { Readable } from "node:stream";
import type { FastifyInstance, FastifyReply, FastifyRequest } from "fastify";
import type { Caller } from "../../core/access/index.ts";
import type { Ticket } from "../../core/admission/index.ts";
import { Answer, discardBody, readJson } from "../../core/routes/index.ts";
import { Refusal } from "../../values/errors.ts";
import { quote } from "../../values/text.ts";
import type { Site } from "../threatconnect/mount.ts";
import { JSON_TYPE, MispFailure, sendMispFailure } from "./failures.ts";
import { accountWithKey } from "./keys.ts";
import { readArguments, routeWord, splitPath } from "./request/path.ts";
import type { MispRoute } from "./route.ts";
import { mispRoutes } from "./routes/index.ts";

/** What the router sees in place of any path of MISP's. */
export const MISP_TARGET = "/misp";

const routes = new Map(mispRoutes.map((route) => [routeWord(route.path.split("/", 3).join("/")), route]));

/** Without an action, as in `/events/7`, the method says what is meant. */
const ACTIONS: Record<string, [onAll: string, onOne: string]> = {
  GET: ["index", "view"],
  HEAD: ["index", "view"],
  POST: ["add", "edit"],
  PUT: ["add", "edit"],
  DELETE: ["", "delete"],
};

function findRoute({ method, originalUrl }: FastifyRequest): { route: MispRoute; segments: string[] } {
  const { controller, action, segments } = splitPath(originalUrl);
  const named = routes.get(`/${controller}/${action}`);
  if (named) return { route: named, segments: segments.slice(1) };
  const implied = action === "" ? ACTIONS[method]?.[0] : /^(\d+|[\da-f-]{36})$/.test(action) && ACTIONS[method]?.[1];
  const route = routes.get(`/${controller}/${implied}`);
  if (route) return { route, segments };
  const asked = quote(originalUrl.split("?", 1)[0] ?? "");
  throw new MispFailure(404, `threatkeep serves a part of MISP's API, and ${method} ${asked} is not in that part.`);
}

function checkMethod({ path, action }: MispRoute, method: string): void {
  const allowed = !action ? ["GET", "HEAD", "POST"] : /\/delete\b/.test(path) ? ["POST", "DELETE"] : ["POST", "PUT"];
  if (allowed.includes(method)) return;
  throw new MispFailure(405, `This route takes ${allowed.join(" or ")}.`, {}, { allow: allowed.join(", ") });
}

async function answer(
  { route, segments }: ReturnType<typeof findRoute>,
  call: { caller: Caller; request: FastifyRequest; ticket: Ticket; origin: string },
): Promise<Answer<object>> {
  const { caller, request, ticket, origin } = call;
  const { headers, originalUrl } = request;
  const hasBody = Number(headers["content-length"]) > 0 || headers["transfer-encoding"] !== undefined;
  const body = hasBody ? await readJson(request, ticket, caller.directory) : {};
  const { positional, named } = readArguments(segments);
  const url = originalUrl.split("?", 1)[0] ?? "";
  const result = await route.handle({ caller, request, ticket, origin, positional, named, body, url });
  return result instanceof Answer ? result : new Answer(200, result);
}

async function send({ status, body, headers }: Answer<object>, reply: FastifyReply, ticket: Ticket): Promise<void> {
  await discardBody(reply.request);
  const content = body instanceof Readable || Buffer.isBuffer(body) ? body : Buffer.from(JSON.stringify(body));
  if (Buffer.isBuffer(content)) ticket.holdAnswer(content.length);
  reply
    .code(status)
    .header("content-type", JSON_TYPE)
    .header("cache-control", "no-store")
    .headers(headers)
    .send(content);
}

export function mountMisp(app: FastifyInstance, site: Site): void {
  const { store, admission } = site;
  const errorHandler = (error: unknown, request: FastifyRequest, reply: FastifyReply) =>
    sendMispFailure(error, request, reply);
  app.all(MISP_TARGET, { errorHandler }, async (request, reply) => {
    const directory = await store.directory();
    const account = accountWithKey(request.headers, directory);
    request.userName = account.userName;
    if (!directory.setting("apiEnabled")) {
      throw new Refusal("unavailable", "MISP's API is switched off: the instance setting apiEnabled is false.");
    }
    admission.countRequest(directory, account);
    const found = findRoute(request);
    const { path, action } = found.route;
    request.routeName = path;
    checkMethod(found.route, request.method);
    const caller = { store, directory, account, action: action ?? "Read through MISP's API", requestId: request.id };
    const ticket = admission.ticket(directory, reply.raw, account.userName);
    try {
      await ticket.during(async () => {
        await send(await answer(found, { caller, request, ticket, origin: site.originOf(request) }), reply, ticket);
      });
      return reply;
    } catch (error) {
      return sendMispFailure(error, request, reply, action !== undefined);
    }
  });
}
