// What stops working when an administrator loses their rights or their key, and how to get it back.
import { fetchServerAccess } from "../api/server-access.ts";
import type { Account } from "./access.ts";

export async function adminFileWarnings({ userName }: Account): Promise<string[]> {
  if ((await fetchServerAccess()).adminFileUser !== userName) return [];
  return [
    `The server's admin.json holds the key of ${userName}, so the threatkeep commands there will stop working. To mend that, run “threatkeep recover” on the server.`,
  ];
}

/** For removing, disabling or demoting the user. `self` is the name of the one who does it. */
export async function lockOutWarnings(user: Account, self: string): Promise<string[]> {
  const warnings = await adminFileWarnings(user);
  if (user.isLastAdminWithPassword) {
    warnings.push(
      `${user.userName} is the only instance administrator with a password, so no password will open Administration. Give another administrator a password first, or later run “threatkeep user rotate NAME --console” on the server.`,
    );
  }
  if (user.userName === self) warnings.push("This is your own account, so you will lose this page at once.");
  return warnings;
}
