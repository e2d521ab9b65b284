// What a route of MISP's API is. `routes/index.ts` lists them all.
import type { FastifyRequest } from "fastify";
import { type Caller, memberScopes } from "../../core/access/index.ts";
import type { Ticket } from "../../core/admission/index.ts";
import type { MispReader } from "../../core/misp-events/index.ts";
import type { Arguments } from "./request/path.ts";

export interface MispCall extends Arguments {
  caller: Caller;
  /** The parsed JSON, or `{}` if none was sent. */
  body: unknown;
  /** The path as it was sent, which MISP repeats in acknowledgements and errors. */
  url: string;
  origin: string;
  request: FastifyRequest;
  ticket: Ticket;
}

export interface MispRoute {
  /** The controller and the action, and then what its argument names, if it takes one. */
  path: string;
  /** What the audit trail calls it. Only a route that changes something has one, and such a route refuses GET. */
  action?: string;
  /** Gives what is to be sent as JSON, or an `Answer` with a stream, a status or headers. */
  handle(call: MispCall): object | Promise<object>;
}

/** A key reads all the owners that its user is a member of. */
export const readerOf = ({ caller }: MispCall): MispReader => ({ scopes: memberScopes(caller) });

/** The id or UUID in the path. */
export function idIn({ positional: [id = ""] }: MispCall): string {
  return id;
}

/** MISP's answer to a change that has no record to show. */
export const acknowledge = ({ url }: MispCall, message: string, id?: string) => ({
  saved: true,
  success: true,
  name: message,
  message,
  url,
  id,
});
