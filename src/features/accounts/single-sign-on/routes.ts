import type { Directory } from "../../../core/access/index.ts";
import { type Call, created, listedFrom, pageQuery, param, route } from "../../../core/routes/index.ts";
import { CLEARANCES, clearanceAt, ROLES } from "../../../values/access.ts";
import { allOptional, flag, given, line, object, oneOf, scalar, text } from "../../../values/fields.ts";
import * as schema from "../schema.ts";
import { currentUser } from "../views.ts";
import { linkIdentity, unlinkIdentity } from "./identities.ts";
import type { Mapping } from "./mapping.ts";
import {
  addProvider,
  allProviders,
  changeProvider,
  type Provider,
  providerNamed,
  removeMapping,
  removeProvider,
  setMapping,
  usersOf,
} from "./providers.ts";
import { redirectUriAt } from "./sign-on.ts";

const all = "/admin/identityProviders";
const one = `${all}/:providerName`;

const issuer = scalar(
  "an https: address with no query, or an http: address on this machine",
  { type: "string", format: "uri" },
  (input) => {
    // People often copy the address of the provider's description in place of the issuer.
    const address = line(1000)
      .safeParse(input)
      .data?.replace(/\/\.well-known\/openid-configuration$/, "");
    if (!address || !URL.canParse(address)) return undefined;
    const { protocol, hostname, search, hash, username, password, pathname } = new URL(address);
    const isLocal = protocol === "http:" && ["localhost", "127.0.0.1", "[::1]"].includes(hostname);
    const isPlain = !(search || hash || username || password || pathname.includes("/.well-known/"));
    return (protocol === "https:" || isLocal) && isPlain ? address : undefined;
  },
);

const required = { name: line(100), issuer, clientId: line(500) };
const settings = allOptional({
  clientSecret: text(2000),
  clientAuthentication: oneOf(schema.clientAuthentication.options),
  scopes: line(1000),
  groupsClaim: line(500),
  userNameClaim: line(500),
  disabled: flag,
});
const mappingKey = { group: line(1000), ...allOptional({ ownerName: line(200), instanceAdmin: flag }) };

const mappingView = ({ group, owner, role, clearance }: Mapping): schema.GroupMapping =>
  owner ? { group, ownerName: owner.name, role, clearance: clearanceAt(clearance) } : { group, instanceAdmin: true };

function providerView(directory: Directory, origin: string, provider: Provider): schema.IdentityProvider {
  const { id: _id, clientSecret, mappings, ...shown } = provider;
  return {
    ...shown,
    hasClientSecret: clientSecret !== undefined,
    redirectUri: redirectUriAt(origin),
    mappings: mappings.map(mappingView),
    userCount: usersOf(directory, provider).length,
  };
}

const nameIn = ({ params }: Call) => param(params, "providerName");

async function current(call: Call, name = nameIn(call)) {
  const { store } = call.scope;
  const directory = await store.directory();
  return { provider: providerView(directory, call.origin, await providerNamed({ store, directory }, name)) };
}

export const singleSignOnRoutes = [
  route({
    method: "GET",
    path: all,
    summary: "List the identity providers",
    query: pageQuery,
    returns: schema.IdentityProvider.list,
    handle: async ({ scope, query, origin }) =>
      listedFrom("provider", await allProviders(scope), query, (one) => providerView(scope.directory, origin, one)),
  }),
  route({
    method: "GET",
    path: one,
    summary: "Read one identity provider",
    returns: schema.IdentityProvider,
    handle: (call) => current(call),
  }),
  route({
    method: "POST",
    path: all,
    action: "Add an identity provider",
    body: object({ ...required, ...settings }),
    returns: schema.IdentityProvider,
    async handle(call) {
      const { name, issuer, clientId, ...rest } = call.body;
      await addProvider(call.scope, { name, issuer, clientId, ...given(rest) });
      return created(await current(call, name));
    },
  }),
  route({
    method: "PUT",
    path: one,
    action: "Change an identity provider",
    body: object({ ...allOptional(required), ...settings }),
    returns: schema.IdentityProvider,
    async handle(call) {
      await changeProvider(call.scope, nameIn(call), given(call.body));
      return current(call, call.body.name);
    },
  }),
  route({
    method: "DELETE",
    path: one,
    action: "Remove an identity provider",
    handle: (call) => removeProvider(call.scope, nameIn(call)),
  }),
  route({
    method: "PUT",
    path: `${one}/mappings`,
    action: "Map an identity provider's group",
    body: object({ ...mappingKey, ...allOptional({ role: oneOf(ROLES), clearance: oneOf(CLEARANCES) }) }),
    returns: schema.IdentityProvider,
    async handle(call) {
      await setMapping(call.scope, nameIn(call), call.body);
      return current(call);
    },
  }),
  route({
    method: "DELETE",
    path: `${one}/mappings`,
    action: "Remove the mapping of a group",
    query: object(mappingKey),
    returns: schema.IdentityProvider,
    async handle(call) {
      await removeMapping(call.scope, nameIn(call), call.query);
      return current(call);
    },
  }),
  route({
    method: "PUT",
    path: "/admin/users/:userName/identity",
    action: "Move a user to single sign-on",
    body: object({ provider: line(100), subject: line(255) }),
    returns: schema.Account,
    async handle({ scope, params, body }) {
      await linkIdentity(scope, param(params, "userName"), body.provider, body.subject);
      return currentUser(scope, param(params, "userName"));
    },
  }),
  route({
    method: "DELETE",
    path: "/admin/users/:userName/identity",
    action: "Make a user of single sign-on a local one",
    returns: schema.Account,
    async handle({ scope, params }) {
      await unlinkIdentity(scope, param(params, "userName"));
      return currentUser(scope, param(params, "userName"));
    },
  }),
];
