import { type Account, hidesName, isAnonymous, memberScopes, scopeIn, tryScope } from "../../../core/access/index.ts";
import {
  idParam,
  includeFields,
  includesFrom,
  listed,
  listedFrom,
  pageFields,
  pageFrom,
  pageQuery,
  route,
} from "../../../core/routes/index.ts";
import { personView } from "../../../features/accounts/index.ts";
import { clearanceAt, roleCovers } from "../../../values/access.ts";
import { object } from "../../../values/fields.ts";
import { pageOf } from "../../../values/items.ts";
import * as schema from "../schema/index.ts";

export const ownerRoutes = [
  route({
    method: "GET",
    path: "/whoami",
    summary: "Read the calling user",
    returns: schema.User,
    handle({ scope: { account, role, clearance } }) {
      const { pseudonym, instanceAdmin } = account;
      return {
        user: { ...personView(account), pseudonym, role, clearance: clearanceAt(clearance), instanceAdmin },
      };
    },
  }),
  route({
    method: "GET",
    path: "/owners",
    summary: "List the caller's owners",
    query: pageQuery,
    returns: schema.Owner.list,
    handle: ({ scope, query }) => listedFrom("owner", memberScopes(scope), query, ({ owner }) => owner),
  }),
  route({
    method: "GET",
    path: "/owners/mine",
    summary: "Read the caller's organization",
    returns: schema.Owner,
    handle: ({ scope }) => ({ owner: scope.account.organization }),
  }),
  route({
    method: "GET",
    path: "/owners/mine/members",
    summary: "List the members of the caller's organization, or of `owner`",
    query: object({ ...pageFields, includes: includeFields.includes }),
    returns: schema.Members,
    handle({ scope, query }) {
      const { directory, owner } = scope;
      const members = pageOf(
        directory.membersOf(owner).filter(({ disabled }) => !disabled),
        pageFrom(query),
      );
      // Whoever gives out tasks needs to know who could see and finish them.
      const showsAccess = includesFrom(query).additional && roleCovers(scope.role, "editor");
      function accessOf(account: Account) {
        const rights = showsAccess ? tryScope({ ...scope, account }, owner) : undefined;
        return rights && { role: rights.role, clearance: clearanceAt(rights.clearance) };
      }
      const memberView = (account: Account) =>
        hidesName(scope, account)
          ? { userName: account.pseudonym, firstName: "", lastName: "" }
          : { ...personView(account), ...accessOf(account) };
      const status = "Success" as const;
      if (!isAnonymous(scope, owner)) return { status, data: listed("user", members, memberView) };
      const pseudonyms = members.rows.map(({ pseudonym }) => ({ pseudonym }));
      return { anonymous: true as const, status, resultCount: members.total, members: pseudonyms };
    },
  }),
  route({
    method: "GET",
    path: "/owners/:ownerId",
    summary: "Read one owner",
    returns: schema.Owner,
    handle: ({ scope, params }) => ({ owner: scopeIn(scope, idParam(params, "ownerId")).owner }),
  }),
];
