import { type CallerScope, readableScopes } from "../../core/access/index.ts";
import { indicatorTotals } from "../../core/query/index.ts";
import { Answer, fileOfType, filterFields, route, SlicedList } from "../../core/routes/index.ts";
import type { ResultOf } from "../../values/entities.ts";
import { allOptional, flag, line, listOf, object, text } from "../../values/fields.ts";
import { VALUES_AT_ONCE } from "../../values/scanning/hits.ts";
import { INDEX_FORMAT, INDEX_HEADERS } from "../../values/scanning/keys.ts";
import { confirmations } from "./confirm.ts";
import { HUNTED_TYPES, indexFor } from "./keys.ts";
import * as schema from "./schema.ts";

const inOwner = allOptional({ owner: line() });
const whichIndicators = allOptional({ includeInactive: flag });

const scopesFor = (scope: CallerScope, owner?: string) => (owner ? [scope] : readableScopes(scope));

export const huntRoutes = [
  route({
    method: "GET",
    path: "/hunt/owners",
    summary: "List the owners that have indicators to hunt for",
    query: object(inOwner),
    returns: schema.HuntOwner.list,
    async handle({ scope, query }) {
      const huntOwner: schema.HuntOwner[] = [];
      for (const one of scopesFor(scope, query.owner)) {
        const totals = await indicatorTotals(one);
        if (HUNTED_TYPES.some((type) => totals.has(type))) huntOwner.push({ id: one.owner.id, name: one.owner.name });
      }
      return { resultCount: huntOwner.length, huntOwner };
    },
  }),
  route({
    method: "GET",
    path: "/hunt/index",
    summary: "Get the owner's hunting index or, with If-None-Match, what is new in it",
    query: object(whichIndicators),
    returns: fileOfType("application/octet-stream"),
    async handle({ scope, query, request }) {
      const { etag, isWhole, keys } = await indexFor(scope, request.headers["if-none-match"], query.includeInactive);
      return new Answer(keys ? 200 : 304, keys ?? Buffer.alloc(0), {
        etag,
        "cache-control": "no-store",
        [INDEX_HEADERS.format]: INDEX_FORMAT,
        [INDEX_HEADERS.extent]: isWhole ? "whole" : "additions",
      });
    },
  }),
  route({
    method: "POST",
    path: "/hunt/confirm",
    action: "Confirm the candidates of a hunt",
    query: object({ ...inOwner, ...whichIndicators, filters: filterFields.filters }),
    body: object({ values: listOf(text(), VALUES_AT_ONCE) }),
    returns: schema.Confirmation.list,
    async handle({ scope, query, body: { values } }) {
      const slices = await confirmations(scope, scopesFor(scope, query.owner), values, query);
      async function* views() {
        let index = 0;
        for await (const slice of slices) yield slice.map((matches) => ({ value: values[index++] ?? "", matches }));
      }
      return new SlicedList<ResultOf<typeof schema.Confirmation.list>>("confirmation", views());
    },
  }),
];
