import type { Account, Directory, Scope } from "../../core/access/index.ts";
import { created, listedFrom, pageQuery, param, route } from "../../core/routes/index.ts";
import { CLEARANCES, ROLES } from "../../values/access.ts";
import { allOptional, flag, given, line, object, oneOf, optional, text } from "../../values/fields.ts";
import { memberView } from "./owner-routes.ts";
import * as schema from "./schema.ts";
import { accountNamed, addUser, changeUser, type NewCredential, removeUser, rotateCredential } from "./users.ts";
import { personView } from "./views.ts";

const one = "/admin/users/:userName";
const kind = optional(oneOf(schema.accountKind.options));
const profile = allOptional({
  firstName: text(200),
  lastName: text(200),
  pseudonym: line(200),
  countsObservations: flag,
  instanceAdmin: flag,
});

function userView(directory: Directory, account: Account): schema.Account {
  const { pseudonym, organization, instanceAdmin, countsObservations, disabled, accessId, secrets, memberships } =
    account;
  const owners = [...memberships.keys()].flatMap((id) => directory.owners.get(id) ?? []);
  return {
    ...personView(account),
    pseudonym,
    organization: organization.name,
    kinds: schema.accountKind.options.filter((one) => one in secrets).sort(),
    accessId,
    instanceAdmin,
    countsObservations,
    disabled,
    memberships: owners.map((owner) => memberView(account, owner)),
  };
}

/** The user as they are now, with the key or password if one was just made. */
async function currentUser({ store }: Scope, userName: string, issued?: NewCredential) {
  const directory = await store.directory();
  const secret = issued && { [issued.kind === "api" ? "secretKey" : "password"]: issued.secret };
  return { user: { ...userView(directory, accountNamed(directory, userName)), ...secret } };
}

export const userAdminRoutes = [
  route({
    method: "GET",
    path: "/admin/users",
    summary: "List every user",
    query: pageQuery,
    returns: schema.Account.list,
    handle: ({ scope: { directory }, query }) =>
      listedFrom("user", [...directory.accounts.values()], query, (account) => userView(directory, account)),
  }),
  route({
    method: "GET",
    path: one,
    summary: "Read one user",
    returns: schema.Account,
    handle: async ({ scope, params }) => await currentUser(scope, param(params, "userName")),
  }),
  route({
    method: "POST",
    path: "/admin/users",
    action: "Add a user",
    body: object({
      userName: line(200),
      organization: line(200),
      role: oneOf(ROLES),
      clearance: optional(oneOf(CLEARANCES)),
      kind,
      ...profile,
    }),
    returns: schema.Account,
    async handle({ scope, body }) {
      return created(
        await currentUser(scope, body.userName, await addUser(scope, body.organization, body, body.kind ?? "api")),
      );
    },
  }),
  route({
    method: "PUT",
    path: one,
    action: "Change, disable or enable a user",
    body: object({ ...profile, disabled: optional(flag) }),
    returns: schema.Account,
    async handle({ scope, params, body }) {
      await changeUser(scope, param(params, "userName"), given(body));
      return await currentUser(scope, param(params, "userName"));
    },
  }),
  route({
    method: "POST",
    path: `${one}/rotate`,
    action: "Give a user a new key or password",
    body: object({ kind }),
    returns: schema.Account,
    async handle({ scope, params, body }) {
      const userName = param(params, "userName");
      return await currentUser(scope, userName, await rotateCredential(scope, userName, body.kind));
    },
  }),
  route({
    method: "DELETE",
    path: one,
    action: "Remove a user",
    handle: ({ scope, params }) => removeUser(scope, param(params, "userName")),
  }),
];
