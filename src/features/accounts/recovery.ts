// Recovery on the server's machine. Whoever has the database and its encryption key needs no other proof.

import type { Account, Actor, Directory } from "../../core/access/index.ts";
import { note, writeInstance } from "../../core/access/index.ts";
import type { Store } from "../../core/storage/index.ts";
import { invalid } from "../../values/errors.ts";
import { quote } from "../../values/text.ts";
import type { AdministratorKey } from "./install.ts";
import { accountNamed, rotateCredential } from "./users.ts";

const canAdminister = (account?: Account): account is Account => Boolean(account?.instanceAdmin && !account.disabled);

/** The key of the `preferred` instance administrator, or else of the oldest who has one. */
export function administratorKey(directory: Directory, preferred = ""): AdministratorKey {
  for (const account of [directory.accountNamed(preferred), ...directory.accounts.values()].filter(canAdminister)) {
    const { organization, userName, accessId, secrets } = account;
    if (accessId && secrets.api) return { owner: organization.name, userName, accessId, secretKey: secrets.api };
  }
  throw invalid("No instance administrator has a key.");
}

const onThisMachine = async (store: Store, action: string): Promise<Actor> => ({
  store,
  directory: await store.directory(),
  action,
});

/** Replaces an instance administrator's key. The lost one stops working, wherever it is. */
export async function recoverKey(store: Store, userName: string): Promise<AdministratorKey> {
  const actor = await onThisMachine(store, "Recover a key on the server's machine");
  if (!canAdminister(accountNamed(actor.directory, userName))) {
    throw invalid(
      `${quote(userName)} is not an enabled instance administrator. Leave the name out to recover the key of one who is.`,
    );
  }
  await rotateCredential(actor, userName, "api");
  return administratorKey(await store.directory(), userName);
}

export async function auditRestore(store: Store, takenAt: string): Promise<void> {
  await writeInstance(await onThisMachine(store, "Restore a backup"), async (tx) => note(tx, `taken at ${takenAt}`));
}
