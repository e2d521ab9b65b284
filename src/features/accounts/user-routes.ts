import type { Account } from "../../core/access/index.ts";
import { type Call, created, listedFrom, pageQuery, param, route } from "../../core/routes/index.ts";
import { CLEARANCES, ROLES } from "../../values/access.ts";
import { allOptional, flag, given, line, object, oneOf, optional, several, text } from "../../values/fields.ts";
import { holdingsOf, removeUser } from "./removal.ts";
import * as schema from "./schema.ts";
import { resetSecondFactor } from "./sign-in/second-factor.ts";
import { endSessions, listSessions } from "./sign-in/sessions.ts";
import { accountNamed, addUser, changeUser, rotateCredential } from "./users.ts";
import { currentUser, userView } from "./views.ts";

const one = "/admin/users/:userName";
const kind = optional(oneOf(schema.accountKind.options));
const profile = allOptional({
  firstName: text(200),
  lastName: text(200),
  pseudonym: line(200),
  countsObservations: flag,
  instanceAdmin: flag,
});

const handOverTo = optional(several(line(200), 100));

const accountIn = ({ scope, params }: Call): Account => accountNamed(scope.directory, param(params, "userName"));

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
    body: object({ ...profile, ...allOptional({ disabled: flag, role: oneOf(ROLES), clearance: oneOf(CLEARANCES) }) }),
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
    method: "GET",
    path: `${one}/holdings`,
    summary: "List what removing a user would touch",
    query: object({ handOverTo }),
    returns: schema.UserHoldings,
    handle: async ({ scope, params, query }) => ({
      holdings: await holdingsOf(scope, param(params, "userName"), query.handOverTo),
    }),
  }),
  route({
    method: "DELETE",
    path: one,
    action: "Remove a user",
    query: object({ handOverTo, ...allOptional({ rotateLists: flag, force: flag }) }),
    handle: ({ scope, params, query }) => removeUser(scope, param(params, "userName"), query),
  }),
  route({
    method: "DELETE",
    path: `${one}/secondFactor`,
    action: "Reset a user's second factor",
    handle: ({ scope, params }) => resetSecondFactor(scope, param(params, "userName")),
  }),
  route({
    method: "GET",
    path: `${one}/sessions`,
    summary: "List a user's console sessions",
    query: pageQuery,
    returns: schema.UserSession.list,
    handle: async (call) =>
      listedFrom("session", await listSessions(call.scope, accountIn(call)), call.query, (session) => session),
  }),
  route({
    method: "DELETE",
    path: `${one}/sessions`,
    action: "End a user's sessions",
    summary: "End a user's console sessions, or only the one with `id`",
    query: object({ id: optional(line(100)) }),
    handle: (call) => endSessions(call.scope, accountIn(call), call.query.id),
  }),
];
