// What members are called in an owner whose setting anonymousMembers is on.
import type { Scope } from "./scope.ts";

export const hidesNames = ({ directory, owner, account }: Scope) =>
  directory.setting("anonymousMembers", owner) && !account?.instanceAdmin;

export function shownName(scope: Scope, userName: string): string {
  if (!hidesNames(scope)) return userName;
  return scope.directory.accountNamed(userName)?.pseudonym ?? "a former member";
}
