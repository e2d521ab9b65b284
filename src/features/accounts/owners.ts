import type { Actor, Directory, Owner } from "../../core/access/index.ts";
import { administer, note } from "../../core/access/index.ts";
import { addTlpLabels, forgetOwner } from "../../core/items/index.ts";
import { newId, type Transaction, tables } from "../../core/storage/index.ts";
import type { OwnerType } from "../../db/tables.ts";
import { invalid, notFound } from "../../values/errors.ts";
import { fold, quote } from "../../values/text.ts";

export function ownerNamed(directory: Directory, name: string): Owner {
  const owner = directory.ownerNamed(name);
  if (!owner) throw notFound(`no owner ${quote(name)}.`);
  return owner;
}

function checkNameIsFree(directory: Directory, name: string, self?: Owner): void {
  const holder = directory.ownerNamed(name);
  if (holder && holder.id !== self?.id) throw invalid(`The name ${quote(holder.name)} is taken by another owner.`);
}

export async function insertOwner(writer: Transaction, name: string, type: OwnerType): Promise<Owner> {
  const [id, now] = [await newId(writer), Date.now()];
  await tables(writer)
    .insertInto("owner")
    .values({ id, name, name_key: fold(name), type, last_write: 0, forgotten_until: 0, created_at: now })
    .execute();
  await addTlpLabels(writer, id);
  return { id, name, type };
}

export function addOwner(actor: Actor, name: string, type: OwnerType): Promise<Owner> {
  return administer(actor, (tx) => {
    checkNameIsFree(tx.directory, name);
    note(tx, name);
    return insertOwner(tx, name, type);
  });
}

export function renameOwner(actor: Actor, oldName: string, name: string): Promise<Owner> {
  return administer(actor, async (tx) => {
    const owner = ownerNamed(tx.directory, oldName);
    checkNameIsFree(tx.directory, name, owner);
    await tables(tx)
      .updateTable("owner")
      .set({ name, name_key: fold(name) })
      .where("id", "=", owner.id)
      .execute();
    note(tx, `${owner.name} to ${name}`);
    return { ...owner, name };
  });
}

/** Only an empty owner can be removed, so that one mistyped command cannot destroy a team's data. */
export function removeOwner(actor: Actor, name: string): Promise<void> {
  return administer(actor, async (tx) => {
    const [db, { directory }] = [tables(tx), tx];
    const owner = ownerNamed(directory, name);
    const user = [...directory.accounts.values()].find(({ organization }) => organization.id === owner.id);
    if (user)
      throw invalid(`${quote(owner.name)} is the organization of ${quote(user.userName)}. Remove its users first.`);
    // Deleting the row takes the owner's lock, so no write can come between this and the check.
    await db.deleteFrom("owner").where("id", "=", owner.id).execute();
    const heldKind = await forgetOwner(tx, owner);
    if (heldKind) throw invalid(`${quote(owner.name)} still has ${heldKind}s. Delete them first.`);
    await db.deleteFrom("setting").where("owner_id", "=", owner.id).execute();
    note(tx, owner.name);
  });
}
