// TAXII 1.1: every request is a POST of one XML message, and every answer, errors included, is another.
import type { FastifyInstance, FastifyReply, FastifyRequest } from "fastify";
import { type Caller, memberScopes } from "../../core/access/index.ts";
import { COSTS, type Ticket } from "../../core/admission/index.ts";
import { PART_SIZE } from "../../core/query/index.ts";
import { bodyBytes, readWholeBody } from "../../core/routes/index.ts";
import {
  badMessage,
  MESSAGE_BINDING,
  PROTOCOL_BINDING,
  SERVICE_PATHS,
  SERVICES_VERSION,
  type Service,
  TaxiiStatus,
} from "../../formats/taxii/protocol.ts";
import { type MessageElement, readMessage } from "../../formats/taxii/requests.ts";
import {
  collectionsResponse,
  discoveryResponse,
  type ResponseMessage,
  statusMessage,
  writeResponse,
} from "../../formats/taxii/responses.ts";
import { collect } from "../../io/bytes.ts";
import { TryLater } from "../../values/errors.ts";
import { quote } from "../../values/text.ts";
import { addRetryAfter, describeFailure } from "../http/failures.ts";
import type { Site } from "../threatconnect/mount.ts";
import { authenticate, httpError, send, ticketOf } from "./access.ts";
import { fulfil, poll } from "./poll.ts";

type Handler = (caller: Caller, message: MessageElement, origin: string) => ResponseMessage | Promise<ResponseMessage>;

const collections: Handler = (caller, _message, origin) => {
  const names = memberScopes(caller).map(({ owner }) => owner.name);
  return collectionsResponse(origin, names);
};

/** The messages that each service takes. */
const HANDLERS: Record<Service, Record<string, Handler>> = {
  DISCOVERY: { Discovery_Request: (_caller, _message, origin) => discoveryResponse(origin) },
  COLLECTION_MANAGEMENT: { Collection_Information_Request: collections },
  POLL: { Poll_Request: poll, Poll_Fulfillment: fulfil },
};

const HEADERS = {
  "x-taxii-content-type": MESSAGE_BINDING,
  "x-taxii-services": SERVICES_VERSION,
  "x-taxii-protocol": PROTOCOL_BINDING,
};

/** How much is read of a request that is refused for its headers. It is read only to learn its message id. */
const REFUSED_MESSAGE_LIMITS = { maxBytes: 16 * 1024, maxDepth: 8 };

function checkBindings({ headers }: FastifyRequest): void {
  for (const name of ["X-TAXII-Content-Type", "X-TAXII-Accept"]) {
    const bindings = String(headers[name.toLowerCase()] || MESSAGE_BINDING);
    if (bindings.split(/[\s,]+/).includes(MESSAGE_BINDING)) continue;
    const reason = `This server speaks TAXII 1.1 in XML, but ${name} is ${quote(bindings)}.`;
    throw new TaxiiStatus("UNSUPPORTED_MESSAGE", reason, { SUPPORTED_BINDING: MESSAGE_BINDING });
  }
}

/** Clients show a status message only if it comes with 200, so other codes are used only where HTTP requires them. */
function statusFor(error: unknown, request: FastifyRequest): [code: number, status: TaxiiStatus] {
  if (error instanceof TaxiiStatus) return [200, error];
  const { status, message } = describeFailure(error, request);
  if (error instanceof TryLater) return [status, new TaxiiStatus("RETRY", message, { ESTIMATED_WAIT: error.seconds })];
  if (status === 401 || status === 403) return [status, new TaxiiStatus("UNAUTHORIZED", message)];
  if (status < 500) return [status === 405 ? status : 200, badMessage(message)];
  return [status === 503 ? status : 200, new TaxiiStatus("FAILURE", message)];
}

const respond = (reply: FastifyReply, code: number, message: ResponseMessage, inResponseTo?: string, ticket?: Ticket) =>
  send(reply.headers(HEADERS), code, "application/xml", writeResponse(message, inResponseTo), ticket);

async function refuse(error: unknown, request: FastifyRequest, reply: FastifyReply, inResponseTo?: string) {
  const [code, status] = statusFor(error, request);
  addRetryAfter(error, reply);
  await respond(reply, code, statusMessage(status), inResponseTo);
  return reply;
}

function handlerFor(service: Service | undefined, { name }: MessageElement): Handler {
  if (!service)
    throw badMessage(
      `There is no service at this path. The services are at ${Object.values(SERVICE_PATHS).join(", ")}.`,
    );
  const handlers = HANDLERS[service];
  const handler = Object.hasOwn(handlers, name) && handlers[name];
  if (handler) return handler;
  throw badMessage(`${SERVICE_PATHS[service]} takes only ${Object.keys(handlers).join(" and ")}; got ${quote(name)}.`);
}

async function serve(site: Site, service: Service | undefined, request: FastifyRequest, reply: FastifyReply) {
  let messageId: string | undefined;
  const read = (body: Buffer, maxDepth: number) =>
    readMessage(body, maxDepth, ({ attributes }) => {
      messageId = attributes.get("message_id") || undefined;
    });
  let caller: Caller;
  try {
    caller = await authenticate(site, request, reply);
    checkBindings(request);
  } catch (error) {
    const { maxBytes, maxDepth } = REFUSED_MESSAGE_LIMITS;
    const readId = async () => read(await collect(bodyBytes(request, maxBytes, "The message")), maxDepth);
    await Promise.allSettled([readId()]);
    return refuse(error, request, reply, messageId);
  }
  try {
    if (request.method !== "POST") {
      reply.header("allow", "POST");
      throw httpError(405, "Send a TAXII 1.1 message with POST. TAXII 2.1 is at /taxii2/.");
    }
    const { directory } = caller;
    const ticket = ticketOf(site, caller, reply);
    await ticket.during(async () => {
      const body = await readWholeBody(request, ticket, directory.setting("maxBodyBytes"), "The message");
      const message = await read(body, directory.setting("maxBodyDepth"));
      const handle = handlerFor(service, message);
      if (service === "POLL") await ticket.reserve(PART_SIZE * COSTS.stixObject);
      await respond(reply, 200, await handle(caller, message, site.originOf(request)), messageId, ticket);
    });
    return reply;
  } catch (error) {
    return refuse(error, request, reply, messageId);
  }
}

export function mountTaxii1(app: FastifyInstance, site: Site): void {
  const options = { errorHandler: refuse };
  for (const service of Object.keys(SERVICE_PATHS) as Service[]) {
    app.all(SERVICE_PATHS[service], options, (request, reply) => serve(site, service, request, reply));
  }
  for (const url of ["/taxii", "/taxii/*"])
    app.all(url, options, (request, reply) => serve(site, undefined, request, reply));
}
