import type { Scope } from "../../core/access/index.ts";
import { claimsOn, lifetimesOf, whoSays, withdrawOverrides } from "../../core/claims/index.ts";
import {
  type Call,
  INDICATOR_PATH,
  indicatorIn,
  listedFrom,
  pageQuery,
  param,
  route,
} from "../../core/routes/index.ts";
import { duration, object } from "../../values/fields.ts";
import { formatDuration } from "../../values/time.ts";
import { DEFAULT_LIFETIMES, setLifetimes } from "./ageing.ts";
import * as schema from "./schema.ts";
import { claimView, overrideView } from "./views.ts";

async function ageingList(scope: Scope) {
  const lifetimes = await lifetimesOf(scope);
  const types = scope.directory.types.all.filter(({ name }) => lifetimes.has(name));
  const ageing = types.map(({ name }) => ({ type: name, lifetime: formatDuration(lifetimes.get(name) ?? 0) }));
  return { resultCount: ageing.length, ageing };
}

const typeIn = ({ scope, params }: Call) => scope.directory.types.named(param(params, "typeName")).name;

export const sourceRoutes = [
  route({
    method: "GET",
    path: `${INDICATOR_PATH}/sources`,
    summary: "List who claims the indicator",
    query: pageQuery,
    returns: schema.Source.list,
    handle: async (call) => listedFrom("source", await claimsOn(call.scope, indicatorIn(call)), call.query, claimView),
  }),
  route({
    method: "GET",
    path: `${INDICATOR_PATH}/overrides`,
    summary: "List what people decided in place of the sources",
    query: pageQuery,
    returns: schema.Override.list,
    async handle(call) {
      const { overrides } = await whoSays(call.scope, indicatorIn(call));
      return listedFrom("override", overrides, call.query, overrideView);
    },
  }),
  route({
    method: "DELETE",
    path: `${INDICATOR_PATH}/overrides`,
    action: "Let the sources decide",
    handle: (call) => withdrawOverrides(call.scope, indicatorIn(call)),
  }),
  route({
    method: "GET",
    path: "/ageing",
    summary: "List the types that age",
    returns: schema.Ageing.list,
    handle: ({ scope }) => ageingList(scope),
  }),
  route({
    method: "POST",
    path: "/ageing/defaults",
    action: "Set the default ageing",
    returns: schema.Ageing.list,
    async handle({ scope }) {
      await setLifetimes(scope, DEFAULT_LIFETIMES);
      return ageingList(scope);
    },
  }),
  route({
    method: "PUT",
    path: "/ageing/:typeName",
    action: "Set how a type ages",
    body: object({ lifetime: duration }),
    returns: schema.Ageing,
    async handle(call) {
      await setLifetimes(call.scope, new Map([[typeIn(call), call.body.lifetime]]));
      return { ageing: { type: typeIn(call), lifetime: formatDuration(call.body.lifetime) } };
    },
  }),
  route({
    method: "DELETE",
    path: "/ageing/:typeName",
    action: "Stop a type from ageing",
    handle: (call) => setLifetimes(call.scope, new Map([[typeIn(call), undefined]])),
  }),
];
