// What a user may do, as one value. Every change to a user's owners, roles and clearance is saved here.
import type { Account, AdminTx } from "../../core/access/index.ts";
import { tables } from "../../core/storage/index.ts";
import { INSTANCE, toFlag } from "../../db/tables.ts";
import { HIGHEST_LEVEL } from "../../values/access.ts";
import { invalid } from "../../values/errors.ts";
import { quote } from "../../values/text.ts";

export type Access = Pick<Account, "organization" | "instanceAdmin" | "memberships">;

/** The owners in which the user sees block lists' addresses, and up to which level. `INSTANCE` stands for all. */
export const adminRights = ({ instanceAdmin, memberships }: Access) => [
  ...(instanceAdmin ? [{ owner_id: INSTANCE, clearance: HIGHEST_LEVEL }] : []),
  ...[...memberships].flatMap(([owner_id, { role, clearance }]) => (role === "admin" ? { owner_id, clearance } : [])),
];

export const sameAccess = (one: Access, other: Access) =>
  one.organization.id === other.organization.id &&
  one.instanceAdmin === other.instanceAdmin &&
  one.memberships.size === other.memberships.size &&
  [...one.memberships].every(([id, { role, clearance }]) => {
    const theirs = other.memberships.get(id);
    return theirs?.role === role && theirs.clearance === clearance;
  });

export async function insertMemberships(tx: AdminTx, account_id: number, { memberships }: Access): Promise<void> {
  for (const [owner_id, { role, clearance }] of memberships) {
    await tables(tx).insertInto("membership").values({ account_id, owner_id, role, clearance }).execute();
  }
}

export async function saveAccess(tx: AdminTx, account: Account, access: Access): Promise<void> {
  const [db, account_id] = [tables(tx), account.id];
  if (sameAccess(account, access)) return;
  // Somebody who is demoted first and removed later still knows the addresses that they saw.
  for (const right of adminRights(account)) {
    await db
      .insertInto("former_admin")
      .values({ account_id, ...right, ended_at: tx.now })
      .onConflict((row) => row.columns(["account_id", "owner_id", "clearance"]).doUpdateSet({ ended_at: tx.now }))
      .execute();
  }
  await db
    .updateTable("account")
    .set({ organization_id: access.organization.id, instance_admin: toFlag(access.instanceAdmin) })
    .where("id", "=", account_id)
    .execute();
  await db.deleteFrom("membership").where("account_id", "=", account_id).execute();
  await insertMemberships(tx, account_id, access);
}

/** Saves a change that an administrator makes. The provider's next word would undo one to a user of single sign-on. */
export async function changeAccess(tx: AdminTx, account: Account, changes: Partial<Access>): Promise<void> {
  const access = { ...account, ...changes };
  if (account.identity && !sameAccess(account, access)) {
    throw invalid(
      `${quote(account.userName)} signs in through an identity provider, so their groups decide what they may do. Change their groups there, or the mappings here.`,
    );
  }
  await saveAccess(tx, account, access);
}
