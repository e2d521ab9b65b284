import { randomUUID } from "node:crypto";
import type { Store } from "../../core/storage/index.ts";
import { bookkeep, tables } from "../../core/storage/index.ts";
import { insertOwner } from "./owners.ts";
import { insertAccount, issueCredential } from "./users.ts";

const FIRST_ORGANIZATION = "Default Organization";
export const FIRST_ADMINISTRATOR = "admin";

export interface AdministratorKey {
  owner: string;
  userName: string;
  accessId: string;
  secretKey: string;
}

/**
 * Fills an empty database with an organization and its administrator. Returns false if it was not empty. `keep` gets
 * the key before the commit, so that a crash cannot leave an installation whose key nobody has.
 */
export async function install(store: Store, keep: (administrator: AdministratorKey) => void): Promise<boolean> {
  const { secrets } = store;
  if (await tables(store).selectFrom("installation").select("id").executeTakeFirst()) return false;
  const credential = await issueCredential(secrets, "api");
  return bookkeep(store, async (tx) => {
    const uuids = { indicator_uuid: randomUUID(), collection_uuid: randomUUID() };
    const { numInsertedOrUpdatedRows } = await tables(tx)
      .insertInto("installation")
      .values({
        id: 1,
        revision: 1,
        last_write: 0,
        key_check: secrets.seal("threatkeep"),
        ...uuids,
        created_at: Date.now(),
      })
      .onConflict((conflict) => conflict.doNothing())
      .executeTakeFirst();
    if (!numInsertedOrUpdatedRows) return false;
    const organization = await insertOwner(tx, FIRST_ORGANIZATION, "Organization");
    const user = { userName: FIRST_ADMINISTRATOR, role: "admin", instanceAdmin: true } as const;
    await insertAccount(tx, organization, user, credential);
    keep({
      owner: organization.name,
      userName: user.userName,
      accessId: credential.accessId ?? "",
      secretKey: credential.secret,
    });
    return true;
  });
}
