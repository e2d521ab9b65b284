// What a call of a route will cost in memory. It is told from the route's shape, so a new route need not say.
import type { FastifyRequest } from "fastify";
import { COSTS } from "../admission/index.ts";
import { includesFrom } from "./queries.ts";
import type { Route } from "./route.ts";

/** A smaller upload is over before it could matter. */
const LONG_UPLOAD = 4 * 1024 * 1024;

/** The cost of everything but a JSON body, which is counted as it is read. */
export function costOf({ cost, returns, upload }: Route, query: unknown, { headers }: FastifyRequest): number {
  if (cost) return cost(query);
  if (upload && Number(headers["content-length"]) > LONG_UPLOAD) return COSTS.storedStream;
  if (returns.kind === "file" || "isStreamed" in returns) return COSTS.stream;
  const rows: number | undefined = Object(query).resultLimit;
  if (!rows) return 0;
  const { tags, attributes, labels } = includesFrom(Object(query));
  return rows * (tags || attributes || labels ? COSTS.detailedRow : COSTS.row);
}
