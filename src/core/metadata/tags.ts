// Tags on items. Creating and changing the tags themselves is in tag-resources.ts.

import { sql } from "kysely";
import { newId } from "../../db/rows.ts";
import type { TagRow } from "../../db/tables.ts";
import { groupBy, type ItemRef } from "../../values/items.ts";
import { fold } from "../../values/text.ts";
import { type Condition, findItem, idsOf, type Visible } from "../access/read-gate.ts";
import type { Scope } from "../access/scope.ts";
import { type CoreTx, coreWrite, note } from "../access/write-gate.ts";
import { addTags, removeTags } from "../claims/drafts/by-person.ts";
import { editClaims } from "../claims/edit.ts";
import { unseal } from "../storage/database.ts";

export const taggedWith = (tagId: number): Condition =>
  sql`item.id in (select item_id from item_tag where tag_id = ${tagId})`;

/** The tags of the items, by item id. */
export async function tagsOf(scope: Scope, items: readonly Visible[]) {
  const { db, engine } = unseal(scope);
  const rows = await db
    .selectFrom("item_tag")
    .innerJoin("tag", "tag.id", "item_tag.tag_id")
    .where(engine.among("item_tag.item_id", idsOf(items)))
    .select(["item_tag.item_id", "tag.id", "tag.name", "tag.name_key", "tag.description"])

    .orderBy("tag.name_key")
    .execute();
  return groupBy(rows, ({ item_id }) => item_id);
}

/** Looks past the read gate, since a tag's name must be unique in its owner even when the tag is hidden. */
const storedTag = ({ db, owner }: CoreTx, name: string) =>
  db
    .selectFrom("tag")
    .selectAll()
    .where("owner_id", "=", owner.id)
    .where("name_key", "=", fold(name))
    .executeTakeFirst();

export async function ensureTag(tx: CoreTx, name: string): Promise<TagRow> {
  const stored = await storedTag(tx, name);
  if (stored) return stored;
  const tag: TagRow = {
    id: await newId(tx),
    owner_id: tx.owner.id,
    name,
    name_key: fold(name),
    description: null,
    declared: 0,
  };
  await tx.db.insertInto("tag").values(tag).execute();
  return tag;
}

export function addTag(scope: Scope, ref: ItemRef, name: string): Promise<void> {
  return coreWrite(scope, async (tx) => {
    await editClaims(tx, ref, (editor) => addTags(editor, [name]));
    note(tx, name);
  });
}

/** Removing a tag that the item does not carry is not an error, and changes nothing. */
export function removeTag(scope: Scope, ref: ItemRef, name: string): Promise<void> {
  return coreWrite(scope, async (tx) => {
    const item = await findItem(tx, ref);
    const tag = (await tagsOf(tx, [item])).get(item.id)?.find(({ name_key }) => name_key === fold(name));
    if (!tag) return;
    await editClaims(tx, ref, ({ entry }) => removeTags(entry, (one) => fold(one) === tag.name_key));
    note(tx, tag.name);
  });
}
