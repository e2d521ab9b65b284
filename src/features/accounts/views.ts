import type { Account, Actor, Directory, Owner } from "../../core/access/index.ts";
import { clearanceAt } from "../../values/access.ts";
import { notFound } from "../../values/errors.ts";
import { quote } from "../../values/text.ts";
import { isLastAdministrator } from "./administrators.ts";
import * as schema from "./schema.ts";
import { accountNamed, type NewCredential } from "./users.ts";

export const personView = ({ userName, firstName, lastName }: Account): schema.User => ({
  userName,
  firstName,
  lastName,
});

export function memberView({ userName, memberships }: Account, owner: Owner): schema.Member {
  const membership = memberships.get(owner.id);
  if (!membership) throw notFound(`${quote(userName)} is not a member of ${quote(owner.name)}.`);
  return { userName, owner: owner.name, role: membership.role, clearance: clearanceAt(membership.clearance) };
}

export function userView(directory: Directory, account: Account): schema.Account {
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
    hasSecondFactor: account.secondFactorMark !== undefined,
    identity: account.identity,
    isLastAdminWithPassword: isLastAdministrator(directory, account, "console") || undefined,
    memberships: owners.map((owner) => memberView(account, owner)),
  };
}

const SECRET_FIELDS = { api: "secretKey", taxii: "password", console: "password", token: "token", misp: "key" };

/** The user as they are now, with the key or password if one was just made. */
export async function currentUser({ store }: Actor, userName: string, issued?: NewCredential) {
  const directory = await store.directory();
  const secret = issued && { [SECRET_FIELDS[issued.kind]]: issued.secret };
  return { user: { ...userView(directory, accountNamed(directory, userName)), ...secret } };
}
