import type { Account, Owner } from "../../core/access/index.ts";
import { acknowledged, created, listedFrom, pageQuery, param, route, success } from "../../core/routes/index.ts";
import { CLEARANCES, clearanceAt, ROLES } from "../../values/access.ts";
import { line, object, oneOf, optional } from "../../values/fields.ts";
import { addOwner, ownerNamed, removeOwner, renameOwner } from "./owners.ts";
import { accountNamed, removeMember, setMember } from "./users.ts";

const name = line(200);
const one = "/admin/owners/:ownerName";

export function memberView({ userName, memberships }: Account, owner: Owner) {
  const membership = memberships.get(owner.id);
  return {
    userName,
    owner: owner.name,
    role: membership?.role,
    clearance: membership && clearanceAt(membership.clearance),
  };
}

export const ownerAdminRoutes = [
  route({
    method: "GET",
    path: "/admin/owners",
    summary: "List every owner",
    query: pageQuery,
    returns: "Owner[]",
    handle: ({ scope, query }) => listedFrom("owner", [...scope.directory.owners.values()], query, (owner) => owner),
  }),
  route({
    method: "POST",
    path: "/admin/owners",
    summary: "Add an owner",
    body: object({ name, type: optional(oneOf(["Organization", "Community"])) }),
    returns: "Owner",
    handle: async ({ scope, body }) =>
      created({ owner: await addOwner(scope, body.name, body.type ?? "Organization") }),
  }),
  route({
    method: "PUT",
    path: one,
    summary: "Rename an owner",
    body: object({ name }),
    returns: "Owner",
    handle: async ({ scope, params, body }) =>
      success({ owner: await renameOwner(scope, param(params, "ownerName"), body.name) }),
  }),
  route({
    method: "DELETE",
    path: one,
    summary: "Remove an empty owner",
    handle: ({ scope, params }) => removeOwner(scope, param(params, "ownerName")).then(acknowledged),
  }),
  route({
    method: "GET",
    path: `${one}/members`,
    summary: "List an owner's members",
    query: pageQuery,
    returns: "Member[]",
    handle({ scope: { directory }, params, query }) {
      const owner = ownerNamed(directory, param(params, "ownerName"));
      return listedFrom("member", directory.membersOf(owner), query, (account) => memberView(account, owner));
    },
  }),
  route({
    method: "PUT",
    path: `${one}/members/:userName`,
    summary: "Add or change a member",
    body: object({ role: oneOf(ROLES), clearance: optional(oneOf(CLEARANCES)) }),
    returns: "Member",
    async handle({ scope, params, body }) {
      const [ownerName, userName] = [param(params, "ownerName"), param(params, "userName")];
      await setMember(scope, ownerName, userName, body.role, body.clearance);
      const directory = await scope.store.directory();
      return success({ member: memberView(accountNamed(directory, userName), ownerNamed(directory, ownerName)) });
    },
  }),
  route({
    method: "DELETE",
    path: `${one}/members/:userName`,
    summary: "Remove a member",
    handle: ({ scope, params }) =>
      removeMember(scope, param(params, "ownerName"), param(params, "userName")).then(acknowledged),
  }),
];
