// The word before the signature chooses a dialect. SVC follows the specification to the letter, and TC is what
// the SDKs send and expect. Code outside this folder sees only the leniency that a dialect grants.
import type { FastifyRequest } from "fastify";
import { LENIENT, STRICT } from "../../values/leniency.ts";

export const DIALECTS = ["SVC", "TC"] as const;
export type Dialect = (typeof DIALECTS)[number];

declare module "fastify" {
  interface FastifyRequest {
    /** Set once the signature has been checked. A request that is not signed, such as the console's, is SVC. */
    dialect: Dialect;
  }
}

export const isFromSdk = (request: FastifyRequest) => request.dialect === "TC";

export const leniencyOf = (request: FastifyRequest) => (isFromSdk(request) ? LENIENT : STRICT);
