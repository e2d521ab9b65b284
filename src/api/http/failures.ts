// The one place where an error becomes an HTTP answer.
import type { FastifyReply, FastifyRequest } from "fastify";
import { discardBody } from "../../core/routes/index.ts";
import { OUTAGE_WORDS, outageOf } from "../../db/outage.ts";
import { Refusal, type RefusalKind, TryLater } from "../../values/errors.ts";

const statusOf: Record<RefusalKind, number> = {
  invalid: 400,
  tooLarge: 413,
  unsigned: 403,
  roleTooLow: 401,
  ownerOutOfReach: 403,
  switchedOff: 403,
  excluded: 403,
  notFound: 404,
  conflict: 409,
  keyReused: 422,
  tooOld: 410,
  tooOften: 429,
  unavailable: 503,
};

/** threatconnect-python treats a 404 as an empty result only if its message starts with these words. */
const NOT_FOUND = "The requested resource was not found";

/** The status and message for any error. An unexpected error is logged, and its text is kept out of the answer. */
export function describeFailure(error: unknown, request: FastifyRequest): { status: number; message: string } {
  if (error instanceof Refusal) {
    return {
      status: statusOf[error.kind],
      message: error.kind === "notFound" ? `${NOT_FOUND}: ${error.message}` : error.message,
    };
  }
  const { statusCode, message = "" } = Object(error) as { statusCode?: number; message?: string };
  if (statusCode && statusCode < 500) return { status: statusCode, message };
  request.log.error({ err: error }, "request failed");
  const outage = outageOf(error);
  if (outage) return { status: outage === "full" ? 507 : 503, message: OUTAGE_WORDS[outage] };
  return { status: 500, message: `Internal error. The server log has it under ${request.id}.` };
}

export function addRetryAfter(error: unknown, reply: FastifyReply): void {
  if (error instanceof TryLater) reply.header("retry-after", error.seconds);
}

/** Sends a buffer, because Fastify would add a charset to anything else, and clients compare the whole header. */
export const sendJson = (reply: FastifyReply, status: number, body: object) =>
  reply
    .code(status)
    .header("content-type", "application/json")
    .send(Buffer.from(JSON.stringify(body)));

const BATCH_STATUS: Record<number, [number, string]> = {
  400: [400, "Invalid"],
  413: [400, "Invalid"],
  403: [403, "Not Authorized"],
};

export async function sendFailure(error: unknown, request: FastifyRequest, reply: FastifyReply, inBatchShape = false) {
  const { status, message } = describeFailure(error, request);
  addRetryAfter(error, reply);
  if (!(await discardBody(request))) reply.header("connection", "close");
  // A stream that failed before its first byte may have set headers that do not fit this answer.
  for (const name of ["content-length", "content-encoding", "content-disposition", "etag"]) reply.removeHeader(name);
  const [code, word] = (inBatchShape && BATCH_STATUS[status]) || [status, "Failure"];
  return sendJson(reply, code, { status: word, message, description: inBatchShape ? message : undefined });
}
