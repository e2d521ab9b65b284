// The one rule for when a user is shown by their pseudonym.
import type { Account, Owner } from "./directory.ts";
import type { Scope } from "./scope.ts";

export const FORMER_MEMBER = "a former member";

export const isAnonymous = ({ directory }: Scope, owner: Owner) => directory.setting("anonymousMembers", owner);

/**
 * A name is hidden where the owner is anonymous, and wherever its user's own organization is. An instance
 * administrator can list every pseudonym anyway, and so sees the names. `account` is undefined for a removed user.
 */
export function hidesName(scope: Scope, account: Pick<Account, "organization"> | undefined): boolean {
  if (scope.account?.instanceAdmin) return false;
  return isAnonymous(scope, scope.owner) || (account !== undefined && isAnonymous(scope, account.organization));
}

/** What the reader may call the user who had this name. */
export function shownName(scope: Scope, userName: string): string {
  const account = scope.directory.accountNamed(userName);
  return hidesName(scope, account) ? (account?.pseudonym ?? FORMER_MEMBER) : userName;
}

/**
 * Turns the name that the reader knows a user by into the user name. A hidden real name finds nobody, since a match
 * would reveal whose pseudonym is whose.
 */
export function userNameBehind(scope: Scope, shown: string): string | undefined {
  const { directory } = scope;
  const disguised = [...directory.accounts.values()].find((one) => one.pseudonym === shown && hidesName(scope, one));
  if (disguised) return disguised.userName;
  const account = directory.accountNamed(shown);
  return hidesName(scope, account) ? undefined : (account?.userName ?? shown);
}
