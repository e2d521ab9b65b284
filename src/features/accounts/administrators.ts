// A local administrator can always get in. One who depends on an identity provider does not count, since the provider
// may be down or may take their rights away.
import type { Account, Directory } from "../../core/access/index.ts";
import { invalid } from "../../values/errors.ts";
import { quote } from "../../values/text.ts";

/** Whether no other local instance administrator has a key or password of that kind. */
export function isLastAdministrator(directory: Directory, account: Account, kind: "api" | "console"): boolean {
  const canAdminister = ({ instanceAdmin, disabled, identity, secrets }: Account) =>
    instanceAdmin && !disabled && !identity && kind in secrets;
  return (
    canAdminister(account) &&
    ![...directory.accounts.values()].some((one) => one.id !== account.id && canAdminister(one))
  );
}

export function checkAnAdminRemains(directory: Directory, leaving: Account): void {
  if (!isLastAdministrator(directory, leaving, "api")) return;
  throw invalid(`${quote(leaving.userName)} is the last instance administrator with a key. Add another first.`);
}
