// The DNS resolutions of a Host or to an Address, and the location of an Address.

import { findItem } from "../../../core/access/index.ts";
import { geographyOf } from "../../../core/query/index.ts";
import {
  addResolution,
  addressIndicators,
  deleteResolutions,
  type Resolution,
  resolutionsOf,
  resolvedTo,
} from "../../../core/records/index.ts";
import { type Call, created, listed, pageFrom, pageQuery, param, route } from "../../../core/routes/index.ts";
import { GEO_FIELDS } from "../../../formats/geo/geo-database.ts";
import { listOf, object, optional, scalar, time } from "../../../values/fields.ts";
import { Address } from "../../../values/indicators/indicator-types.ts";
import { trySummary } from "../../../values/indicators/indicator-value.ts";
import { formatTime, wholeSeconds } from "../../../values/time.ts";
import { listQuery } from "../families/family.ts";
import { indicators } from "../families/indicators.ts";
import * as schema from "../schema/index.ts";
import { indicatorView } from "../views/indicator.ts";

const [host, address] = ["/indicators/hosts/:indicator", "/indicators/addresses/:indicator"];
const hostIn = (call: Call) => indicators.ref(call, "hosts", param(call.params, "indicator"));
const addressIn = (call: Call) =>
  findItem(call.scope, indicators.ref(call, "addresses", param(call.params, "indicator")));

const ip = scalar(Address.slots[0].expected, { type: "string" }, (input) =>
  typeof input === "string" ? trySummary(Address, input)?.summary : undefined,
);

/** An address that is not an indicator, or that is hidden, has only the three fields that every client needs. */
async function resolutionViewFor(call: Call, resolutions: Resolution[]) {
  const { scope, origin } = call;
  const known = await addressIndicators(scope, [...new Set(resolutions.flatMap(({ addresses }) => addresses))]);
  const addressView = (ip: string) => {
    const item = known.get(ip);
    if (item) return { ...indicatorView(call, item, "narrowed"), ip, ownerName: scope.owner.name };
    return { ip, ownerName: scope.owner.name, webLink: `${origin}/search?q=${encodeURIComponent(ip)}` };
  };
  return ({ time, addresses }: Resolution) => ({
    resolutionDate: formatTime(time),
    addresses: addresses.map(addressView),
  });
}

// The SDKs use the singular word in the path.
const listRoutes = ["dnsResolutions", "dnsResolution"].flatMap((word) => [
  route({
    method: "GET",
    path: `${host}/${word}`,
    summary: "List the Host's resolutions",
    query: pageQuery,
    returns: schema.DnsResolution.list,
    async handle(call) {
      const item = await findItem(call.scope, hostIn(call));
      const page = await resolutionsOf(call.scope, item, pageFrom(call.query));
      return listed("dnsResolution", page, await resolutionViewFor(call, page.rows));
    },
  }),
  route({
    method: "GET",
    path: `${address}/${word}`,
    summary: "List the Hosts that resolved to the Address",
    query: listQuery,
    returns: schema.Indicator.list,
    handle: async (call) => indicators.list(call, undefined, resolvedTo((await addressIn(call)).name)),
  }),
]);

export const networkRoutes = [
  ...listRoutes,
  route({
    method: "POST",
    path: `${host}/dnsResolutions`,
    action: "Add a DNS resolution",
    body: object({
      resolutionDate: optional(time),
      addresses: listOf(object({ ip }), 1000).min(1, "a list of at least one address"),
    }),
    returns: schema.DnsResolution,
    async handle(call) {
      const { resolutionDate = wholeSeconds(Date.now()), addresses } = call.body;
      const resolution = { time: resolutionDate, addresses: [...new Set(addresses.map(({ ip }) => ip))].sort() };
      await addResolution(call.scope, hostIn(call), resolution);
      return created({ dnsResolution: (await resolutionViewFor(call, [resolution]))(resolution) });
    },
  }),
  route({
    method: "DELETE",
    path: `${host}/dnsResolutions`,
    action: "Delete DNS resolutions",
    query: object({ resolutionDate: optional(time) }),
    handle: (call) => deleteResolutions(call.scope, hostIn(call), call.query.resolutionDate),
  }),
  route({
    method: "GET",
    path: `${address}/geography`,
    summary: "Read where the Address is",
    returns: schema.Geography,
    async handle(call) {
      const [{ name }, geography] = [await addressIn(call), await geographyOf(call.scope.directory)];
      const known = GEO_FIELDS.map((field) => [field, geography.valuesOf(name, field)[0]]);
      return { geography: Object.fromEntries(known) };
    },
  }),
];
