import { created, listedFrom, pageQuery, param, route } from "../../core/routes/index.ts";
import { CLEARANCES, ROLES } from "../../values/access.ts";
import { flag, line, object, oneOf, optional } from "../../values/fields.ts";
import { addOwner, ownerContents, ownerNamed, removeOwner, renameOwner } from "./owners.ts";
import * as schema from "./schema.ts";
import { accountNamed, removeMember, setMember } from "./users.ts";
import { memberView } from "./views.ts";

const name = line(200);
const one = "/admin/owners/:ownerName";

export const ownerAdminRoutes = [
  route({
    method: "GET",
    path: "/admin/owners",
    summary: "List every owner",
    query: pageQuery,
    returns: schema.Owner.list,
    handle: ({ scope, query }) => listedFrom("owner", [...scope.directory.owners.values()], query, (owner) => owner),
  }),
  route({
    method: "POST",
    path: "/admin/owners",
    action: "Add an owner",
    body: object({ name, type: optional(oneOf(["Organization", "Community"])) }),
    returns: schema.Owner,
    handle: async ({ scope, body }) =>
      created({ owner: await addOwner(scope, body.name, body.type ?? "Organization") }),
  }),
  route({
    method: "PUT",
    path: one,
    action: "Rename an owner",
    body: object({ name }),
    returns: schema.Owner,
    handle: async ({ scope, params, body }) => ({
      owner: await renameOwner(scope, param(params, "ownerName"), body.name),
    }),
  }),
  route({
    method: "DELETE",
    path: one,
    action: "Remove an empty owner",
    query: object({ force: optional(flag) }),
    handle: ({ scope, params, query }) => removeOwner(scope, param(params, "ownerName"), query.force),
  }),
  route({
    method: "GET",
    path: `${one}/contents`,
    summary: "List what removing an owner would take with it, and what stands in the way",
    returns: schema.OwnerContents,
    handle: async ({ scope, params }) => ({ contents: await ownerContents(scope, param(params, "ownerName")) }),
  }),
  route({
    method: "GET",
    path: `${one}/members`,
    summary: "List an owner's members",
    query: pageQuery,
    returns: schema.Member.list,
    handle({ scope: { directory }, params, query }) {
      const owner = ownerNamed(directory, param(params, "ownerName"));
      return listedFrom("member", directory.membersOf(owner), query, (account) => memberView(account, owner));
    },
  }),
  route({
    method: "PUT",
    path: `${one}/members/:userName`,
    action: "Add or change a member",
    body: object({ role: optional(oneOf(ROLES)), clearance: optional(oneOf(CLEARANCES)) }),
    returns: schema.Member,
    async handle({ scope, params, body }) {
      const [ownerName, userName] = [param(params, "ownerName"), param(params, "userName")];
      await setMember(scope, ownerName, userName, body.role, body.clearance);
      const directory = await scope.store.directory();
      return { member: memberView(accountNamed(directory, userName), ownerNamed(directory, ownerName)) };
    },
  }),
  route({
    method: "DELETE",
    path: `${one}/members/:userName`,
    action: "Remove a member",
    handle: ({ scope, params }) => removeMember(scope, param(params, "ownerName"), param(params, "userName")),
  }),
];
