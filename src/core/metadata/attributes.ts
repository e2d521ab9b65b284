import { newId } from "../../db/rows.ts";
import { type AttributeRow, toFlag } from "../../db/tables.ts";
import type { AttributeDraft } from "../../values/drafts.ts";
import { notFound } from "../../values/errors.ts";
import { groupBy, type ItemRef } from "../../values/items.ts";
import { isDisplayable } from "../../values/types/attribute-types.ts";
import { findItem, idsOf, type Visible, type VisibleItem, visibleAttributes } from "../access/read-gate.ts";
import type { Scope } from "../access/scope.ts";
import { type CoreTx, coreWrite, note } from "../access/write-gate.ts";
import { editItem } from "../items/item-writes.ts";
import { unseal } from "../storage/database.ts";

/** The attributes of the items, by item id. */
export async function attributesOf(scope: Scope, items: readonly Visible[]) {
  const rows = await visibleAttributes(scope)
    .where(unseal(scope).engine.among("item_id", idsOf(items)))
    .selectAll()
    .orderBy("item_id")
    .orderBy("id")
    .execute();
  return groupBy(rows, ({ item_id }) => item_id);
}

/** One that was given none has an XID made from its id. */
export const attributeXid = ({ directory }: Scope, { id, xid }: AttributeRow) =>
  xid ?? `${directory.installation.indicator_uuid}:${id}`;

export async function findAttribute(scope: Scope, item: VisibleItem, id: number): Promise<AttributeRow> {
  const attribute = await visibleAttributes(scope)
    .where("item_id", "=", item.id)
    .where("id", "=", id)
    .selectAll()
    .executeTakeFirst();
  if (!attribute) throw notFound(`no attribute with the id ${id} on this ${item.type}.`);
  return attribute;
}

/** An item displays one attribute of a type. One that the writer cannot see is left as it is. */
async function hideOthers(tx: CoreTx, { item_id, id, type, displayed }: AttributeRow): Promise<void> {
  if (!displayed) return;
  const others = visibleAttributes(tx)
    .where("item_id", "=", item_id)
    .where("type", "=", type)
    .where("id", "!=", id)
    .select("id");
  await tx.db
    .updateTable("attribute")
    .set({ displayed: 0 })
    .where("item_id", "=", item_id)
    .where("id", "in", others)
    .execute();
}

function noteAttribute(tx: CoreTx, { id, type, level }: AttributeRow): void {
  note(tx, type, level);
  tx.ledger.attributeId = id;
}

export function addAttribute(scope: Scope, ref: ItemRef, draft: AttributeDraft): Promise<AttributeRow> {
  return coreWrite(scope, async (tx) => {
    const item = await findItem(tx, ref);
    const type = tx.directory.attributeTypes.check(draft.type, draft.value);
    const attribute: AttributeRow = {
      item_id: item.id,
      id: await newId(tx),
      type,
      displayed: toFlag(draft.displayed && isDisplayable(type)),
      level: 0,
      by_user: 1,
      date_added: tx.now,
      last_modified: tx.now,
      source: draft.source ?? null,
      xid: draft.xid ?? null,
      value: draft.value,
    };
    await tx.db.insertInto("attribute").values(attribute).execute();
    await hideOthers(tx, attribute);
    noteAttribute(tx, attribute);
    await editItem(tx, item);
    return attribute;
  });
}

export function updateAttribute(
  scope: Scope,
  ref: ItemRef,
  id: number,
  { value, displayed, source }: Omit<AttributeDraft, "type">,
) {
  return coreWrite(scope, async (tx) => {
    const item = await findItem(tx, ref);
    const stored = await findAttribute(tx, item, id);
    tx.directory.attributeTypes.check(stored.type, value);
    const changes = {
      value,
      displayed: toFlag((displayed ?? stored.displayed) && isDisplayable(stored.type)),
      source: source ?? stored.source,
      by_user: toFlag(true),
      last_modified: tx.now,
    };
    await tx.db.updateTable("attribute").set(changes).where("item_id", "=", item.id).where("id", "=", id).execute();
    const attribute = { ...stored, ...changes };
    await hideOthers(tx, attribute);
    noteAttribute(tx, stored);
    await editItem(tx, item);
    return attribute;
  });
}

export function deleteAttribute(scope: Scope, ref: ItemRef, id: number): Promise<void> {
  return coreWrite(scope, async (tx) => {
    const item = await findItem(tx, ref);
    const attribute = await findAttribute(tx, item, id);
    await tx.db.deleteFrom("attribute").where("item_id", "=", item.id).where("id", "=", id).execute();
    noteAttribute(tx, attribute);
    await editItem(tx, item);
  });
}
