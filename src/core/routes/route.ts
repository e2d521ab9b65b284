// A route is a row of data. The signed API, the console's copy of it and the OpenAPI document are
// all made from the same table.

import type { FastifyRequest } from "fastify";
import type { z } from "zod";
import { notFound } from "../../values/errors.ts";
import type { Leniency } from "../../values/leniency.ts";
import { quote } from "../../values/text.ts";
import type { Caller, CallerScope } from "../access/scope.ts";
import type { Ticket } from "../admission/index.ts";
import { type Answer, acknowledgement, type Returns, type SlicedList } from "./returns.ts";

export type Params = Readonly<Record<string, string>>;

export interface Call<Query = unknown, Body = unknown> {
  /** The caller, in the owner that the request is for. */
  scope: CallerScope;
  /** The path's parameters, each decoded once. "*" is the rest of the path, with its slashes. */
  params: Params;
  query: Query;
  body: Body;
  /** The body as it was sent, before its schema read it. */
  sent: Record<string, unknown>;
  /** The start of a link to this server. */
  origin: string;
  /** Which departures from the specification this request may make. */
  leniency: Leniency;
  request: FastifyRequest;
  /** For a handler that learns only as it goes how much memory it will need. */
  ticket: Ticket;
}

/** Finds the owner of an id in the path. It is asked only when the request names no owner. */
export type Locate = (caller: Caller, params: Params, request: FastifyRequest) => Promise<CallerScope | undefined>;

interface Handling<Query, Body, Result> {
  /** The path after /v2. */
  path: string;
  query?: z.ZodType<Query>;
  body?: z.ZodType<Body>;
  /** The body may also be sent as a URL-encoded form. */
  takesForm?: boolean;
  /** The media type of a body that the handler reads itself, with `bodyBytes`. */
  upload?: string;
  /** An entity, an entity's list, a whole body or a file. Without it, the answer is an acknowledgement. */
  returns?: Returns<Result>;
  locate?: Locate;
  /** Failures are answered in the shape that the batch endpoints have. */
  batchFailures?: boolean;
  /** The bytes of memory that a call needs, where `costOf` would misjudge that. A costly call may wait for its turn. */
  cost?(query: NoInfer<Query>): number;
  handle(call: Call<Query, Body>): Awaitable<NoInfer<Result> | Answer<NoInfer<Result>> | SlicedList<NoInfer<Result>>>;
}

type Awaitable<T> = T | Promise<T>;

interface Words {
  /** A few imperative words for the API reference, which may be reworded freely. The default is the action. */
  summary: string;
  /** What the audit trail calls this request. Entries store these words and programs compare them, so keep them. */
  action: string;
}

/** A route that changes something must name its action. A read names one only if it leaves an audit entry. */
type Naming =
  | ({ method: "GET"; summary: string } & Partial<Words>)
  | ({ method: "POST" | "PUT" | "DELETE"; action: string } & Partial<Words>);

export interface Route extends Handling<unknown, unknown, unknown>, Words {
  method: Naming["method"];
  returns: Returns;
}

/** Ties the handler to the schemas, so that it does not compile if it misreads its input or returns the wrong shape. */
export function route<Query, Body, Result = void>(definition: Naming & Handling<Query, Body, Result>): Route {
  const { action = "Read", summary = action, returns = acknowledgement } = definition;
  return { ...definition, action, summary, returns };
}

export function param(params: Params, name: string): string {
  const value = params[name];
  if (value === undefined) throw new Error(`The route has no parameter ${name}.`);
  return value;
}

export const readId = (text: string) => (/^[1-9]\d{0,14}$/.test(text) ? Number(text) : undefined);

export function idParam(params: Params, name: string): number {
  const id = readId(param(params, name));
  if (id === undefined) throw notFound(`${name} must be a number; got ${quote(param(params, name))}.`);
  return id;
}
