import type { Actor, Directory, Owner } from "../../core/access/index.ts";
import { administer, note } from "../../core/access/index.ts";
import { addTlpLabels, countsOfOwner, forgetOwner } from "../../core/items/index.ts";
import { newId, type TableReader, type Transaction, tables } from "../../core/storage/index.ts";
import type { OwnerType } from "../../db/tables.ts";
import { invalid, notFound } from "../../values/errors.ts";
import { option } from "../../values/options.ts";
import { fold, quote } from "../../values/text.ts";
import type * as schema from "./schema.ts";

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

const usersIn = (directory: Directory, owner: Owner) =>
  [...directory.accounts.values()].filter(({ organization }) => organization.id === owner.id);

async function namesIn(db: TableReader, table: "block_list" | "feed" | "custom_metric", { id }: Owner) {
  const rows = await db.selectFrom(table).select("name").where("owner_id", "=", id).orderBy("name").execute();
  return rows.map(({ name }) => name);
}

export async function ownerContents({ store, directory }: Actor, name: string): Promise<schema.OwnerContents> {
  const [db, owner] = [tables(store), ownerNamed(directory, name)];
  const mappings = await db.selectFrom("group_mapping").select("group_name").where("owner_id", "=", owner.id).execute();
  return {
    users: usersIn(directory, owner).map(({ userName }) => userName),
    members: directory.membersOf(owner).map(({ userName }) => userName),
    lists: await namesIn(db, "block_list", owner),
    feeds: await namesIn(db, "feed", owner),
    customMetrics: await namesIn(db, "custom_metric", owner),
    mappedGroups: mappings.map(({ group_name }) => group_name),
    ...(await countsOfOwner(store, owner)),
  };
}

/**
 * An owner with users or items is never removed, so that one mistyped command cannot destroy a team's data. Devices
 * depend on its block lists, and a feed's key may exist nowhere else, so those go only with `force`.
 */
export function removeOwner(actor: Actor, name: string, force = false): Promise<void> {
  return administer(actor, async (tx) => {
    const [db, { directory }] = [tables(tx), tx];
    const owner = ownerNamed(directory, name);
    const [user] = usersIn(directory, owner);
    if (user)
      throw invalid(`${quote(owner.name)} is the organization of ${quote(user.userName)}. Remove its users first.`);
    const inUse = [
      ...(await namesIn(db, "block_list", owner)).map((list) => `the block list ${quote(list)}`),
      ...(await namesIn(db, "feed", owner)).map((feed) => `the feed ${quote(feed)}`),
    ];
    // Deleting the row takes the owner's lock, so no write can come between this and the check.
    await db.deleteFrom("owner").where("id", "=", owner.id).execute();
    const heldKind = await forgetOwner(tx, owner);
    if (heldKind) throw invalid(`${quote(owner.name)} still has ${heldKind}s. Delete them first.`);
    if (inUse.length > 0 && !force) {
      throw invalid(
        `${quote(owner.name)} still has ${inUse.slice(0, 10).join(", ")}. Remove them first, or use ${option("force")} to remove them with it.`,
      );
    }
    await db.deleteFrom("setting").where("owner_id", "=", owner.id).execute();
    note(tx, owner.name);
  });
}
