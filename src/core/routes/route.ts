// A route is a row of data. The signed API, the console's copy of it and the OpenAPI document are
// all made from the same table.
import type { Readable } from "node:stream";
import type { FastifyRequest } from "fastify";
import type { z } from "zod";
import { notFound } from "../../values/errors.ts";
import { quote } from "../../values/text.ts";
import type { Caller, CallerScope } from "../access/scope.ts";

export type Params = Readonly<Record<string, string>>;

export interface Call<Query = unknown, Body = unknown> {
  /** The caller, in the owner that the request is for. */
  scope: CallerScope;
  /** Decoded once each. The rest of the path, slashes included, is "*". */
  params: Params;
  query: Query;
  body: Body;
  /** The body before its schema read it. */
  sent: Record<string, unknown>;
  /** What links to this server start with. */
  origin: string;
  request: FastifyRequest;
}

/** An answer other than 200 with JSON. A stream or buffer needs its content-type among the headers. */
export class Answer {
  constructor(
    readonly status: number,
    readonly body: object | Buffer | Readable,
    readonly headers: Record<string, string | number> = {},
  ) {}
}

export interface Route<Query = unknown, Body = unknown> {
  method: "GET" | "POST" | "PUT" | "DELETE";
  /** After /v2. */
  path: string;
  /** A few imperative words, for the API reference and the audit trail. */
  summary: string;
  query?: z.ZodType<Query>;
  body?: z.ZodType<Body>;
  /** The body may also come URL-encoded. */
  takesForm?: boolean;
  /** The media type of a body that the handler reads itself, with `bodyBytes`. */
  upload?: string;
  /** For the API reference: an entity such as "Attribute", a list such as "Attribute[]", or a media type. */
  returns?: string;
  /** Finds the owner of an id in the path, when the request names none. */
  locate?(caller: Caller, params: Params): Promise<CallerScope | undefined>;
  /** Failures come in the batch endpoints' own shape. */
  batchFailures?: boolean;
  handle(call: Call<Query, Body>): Promise<object | Answer> | object | Answer;
}

/** Only ties the handler's types to the schemas. */
export const route = <Query, Body>(definition: Route<Query, Body>): Route => definition;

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
