// The one rule for when a user is shown by their pseudonym.
import type { FormerUser, Owner } from "./directory.ts";
import type { Scope } from "./scope.ts";

export const FORMER_MEMBER = "a former member";

export const isAnonymous = ({ directory }: Scope, owner: Owner) => directory.setting("anonymousMembers", owner);

/**
 * A name is hidden where the owner is anonymous, and wherever its user's own organization is. An instance
 * administrator can list every pseudonym anyway, and so sees the names. Removing a user does not reveal theirs.
 */
export function hidesName(scope: Scope, user: Pick<FormerUser, "organization"> | undefined): boolean {
  if (scope.account?.instanceAdmin) return false;
  return isAnonymous(scope, scope.owner) || (user?.organization !== undefined && isAnonymous(scope, user.organization));
}

/** What the reader may call the user who had this name. */
export function shownName(scope: Scope, userName: string): string {
  const account = scope.directory.accountNamed(userName);
  const user = account ?? scope.directory.formerUserNamed(userName);
  return hidesName(scope, user) ? (account?.pseudonym ?? FORMER_MEMBER) : userName;
}

/**
 * Turns the name that the reader knows a user by into the user name. A hidden real name finds nobody, since a match
 * would reveal whose pseudonym is whose.
 */
export function userNameBehind(scope: Scope, shown: string): string | undefined {
  const { directory } = scope;
  const disguised = [...directory.accounts.values()].find((one) => one.pseudonym === shown && hidesName(scope, one));
  if (disguised) return disguised.userName;
  const user = directory.accountNamed(shown) ?? directory.formerUserNamed(shown);
  return hidesName(scope, user) ? undefined : (user?.userName ?? shown);
}
