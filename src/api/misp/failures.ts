// Errors as MISP gives them. Its clients branch on the status, and on the shape of the body.
import type { FastifyReply, FastifyRequest } from "fastify";
import { MispRefusal } from "../../core/misp-events/index.ts";
import { discardBody } from "../../core/routes/index.ts";
import { Refusal, type RefusalKind } from "../../values/errors.ts";
import { addRetryAfter, describeFailure } from "../http/failures.ts";

export const JSON_TYPE = "application/json; charset=UTF-8";

/** A refusal for which MISP has a status, or fields, that no kind of `Refusal` gives. */
export class MispFailure extends Error {
  constructor(
    readonly statusCode: number,
    message: string,
    readonly fields: object = {},
    readonly headers: Record<string, string> = {},
  ) {
    super(message);
  }
}

/** A record that did not pass validation. `errors` is a text, or the reasons for each field. */
export const notSaved = (message: string, errors: unknown, id?: string) =>
  new MispFailure(403, message, { saved: false, errors, id });

/** Runs a write, and gives its refusals the shapes that MISP has for them. `message` is "Could not add Event" or the like. */
export async function saving<T>(message: string, origin: string, write: () => Promise<T>): Promise<T> {
  try {
    return await write();
  } catch (error) {
    if (!(error instanceof MispRefusal)) throw error;
    const { failure, errors, eventId } = error;
    if (failure === "blocked") throw new MispFailure(403, error.message);
    if (failure === "exists")
      throw new MispFailure(404, error.message, {}, eventId ? { location: `${origin}/events/${eventId}` } : {});
    const isOfEvent = errors && message.endsWith(" Event");
    throw notSaved(message, isOfEvent ? { Event: errors } : (errors ?? error.message), eventId);
  }
}

/** MISP has no 401, and says 403 to a write whose content it will not take. */
const FORBIDDEN: Partial<Record<RefusalKind, "always" | "inWrites">> = {
  roleTooLow: "always",
  invalid: "inWrites",
  conflict: "inWrites",
  excluded: "inWrites",
};

function describe(error: unknown, request: FastifyRequest, isWrite: boolean): MispFailure {
  if (error instanceof MispFailure) return error;
  const { status, message } = describeFailure(error, request);
  if (!(error instanceof Refusal)) return new MispFailure(status, message);
  if (error.kind === "notFound") return new MispFailure(404, error.message.replace(/^no /, "There is no "));
  const forbidden = FORBIDDEN[error.kind];
  if (forbidden === "inWrites" && isWrite) return notSaved(message, message);
  return new MispFailure(forbidden === "always" ? 403 : status, message);
}

export async function sendMispFailure(error: unknown, request: FastifyRequest, reply: FastifyReply, isWrite = false) {
  const { statusCode, message, fields, headers } = describe(error, request, isWrite);
  addRetryAfter(error, reply);
  if (!(await discardBody(request))) reply.header("connection", "close");
  // A stream that failed before its first byte may have set headers that do not fit this answer.
  for (const name of ["content-length", "content-disposition", "etag"]) reply.removeHeader(name);
  const body = { name: message, message, url: request.originalUrl.split("?", 1)[0], ...fields };
  return reply
    .code(statusCode)
    .headers({ ...headers, "content-type": JSON_TYPE })
    .send(Buffer.from(JSON.stringify(body)));
}
