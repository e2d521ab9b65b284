// Security labels on items and attributes. Labels as things of their own are in label-resources.ts.

import { sql } from "kysely";
import { BY_USER, type LabelRow } from "../../db/tables.ts";
import { notFound } from "../../values/errors.ts";
import { groupBy, type ItemRef } from "../../values/items.ts";
import { fold, quote } from "../../values/text.ts";
import { type Condition, findItem, idsOf, type Visible } from "../access/read-gate.ts";
import type { Scope } from "../access/scope.ts";
import { type CoreTx, coreWrite, note } from "../access/write-gate.ts";
import { editItem, labelLevels } from "../items/item-writes.ts";
import { unseal } from "../storage/database.ts";
import { findAttribute } from "./attributes.ts";

export const labelledWith = (labelId: number): Condition =>
  sql`item.id in (select item_id from item_label where label_id = ${labelId})`;

export const ownersLabels = (scope: Scope) =>
  unseal(scope).db.selectFrom("label").where("label.owner_id", "=", scope.owner.id);

export const tryLabel = (scope: Scope, name: string) =>
  ownersLabels(scope).where("name_key", "=", fold(name)).selectAll().executeTakeFirst();

export async function findLabel(scope: Scope, name: string): Promise<LabelRow> {
  const label = await tryLabel(scope, name);
  if (!label) throw notFound(`no security label ${quote(name)} in ${quote(scope.owner.name)}.`);
  return label;
}

/** The labels of the items, by item id. */
export async function labelsOf(scope: Scope, items: readonly Visible[]) {
  const { db, engine } = unseal(scope);
  const rows = await db
    .selectFrom("item_label")
    .innerJoin("label", "label.id", "item_label.label_id")
    .where(engine.among("item_label.item_id", idsOf(items)))
    .selectAll("label")
    .select("item_label.item_id")
    .distinct()
    .orderBy("label.name_key")
    .execute();
  return groupBy(rows, ({ item_id }) => item_id);
}

/** The labels of those items' attributes, by attribute id. */
export async function attributeLabelsOf(scope: Scope, items: readonly Visible[]) {
  const { db, engine } = unseal(scope);
  const rows = await db
    .selectFrom("attribute_label")
    .innerJoin("label", "label.id", "attribute_label.label_id")
    .where(engine.among("attribute_label.item_id", idsOf(items)))
    .selectAll("label")
    .select("attribute_label.attribute_id")
    .orderBy("label.name_key")
    .execute();
  return groupBy(rows, ({ attribute_id }) => attribute_id);
}

/** An item, or one of its attributes. */
export interface LabelHolder {
  ref: ItemRef;
  attributeId?: number;
}

export async function labelsOn(scope: Scope, { ref, attributeId }: LabelHolder): Promise<LabelRow[]> {
  const item = await findItem(scope, ref);
  if (attributeId === undefined) return (await labelsOf(scope, [item])).get(item.id) ?? [];
  await findAttribute(scope, item, attributeId);
  return (await attributeLabelsOf(scope, [item])).get(attributeId) ?? [];
}

async function markItem({ db }: CoreTx, item_id: number, label_id: number, isOn: boolean): Promise<void> {
  if (isOn)
    await db
      .insertInto("item_label")
      .values({ item_id, label_id, source_id: BY_USER })
      .onConflict((conflict) => conflict.doNothing())
      .execute();
  else await db.deleteFrom("item_label").where("item_id", "=", item_id).where("label_id", "=", label_id).execute();
}

async function markAttribute(
  tx: CoreTx,
  item: Visible,
  attribute_id: number,
  label_id: number,
  isOn: boolean,
): Promise<void> {
  const { db } = tx;
  const item_id = item.id;
  const row = { item_id, attribute_id, label_id };
  if (isOn)
    await db
      .insertInto("attribute_label")
      .values(row)
      .onConflict((conflict) => conflict.doNothing())
      .execute();
  else
    await db
      .deleteFrom("attribute_label")
      .where((eb) => eb.and(row))
      .execute();
  const labels = (await attributeLabelsOf(tx, [item])).get(attribute_id) ?? [];
  const level = Math.max(0, ...labels.map((label) => label.level));
  await db
    .updateTable("attribute")
    .set({ level, by_user: 1 })
    .where("item_id", "=", item_id)
    .where("id", "=", attribute_id)
    .execute();
}

/** Puts an existing label on, or takes it off. */
export function setLabel(scope: Scope, { ref, attributeId }: LabelHolder, name: string, isOn: boolean): Promise<void> {
  return coreWrite(scope, async (tx) => {
    const item = await findItem(tx, ref);
    const attribute = attributeId === undefined ? undefined : await findAttribute(tx, item, attributeId);
    const label = await findLabel(tx, name);
    note(tx, label.name, Math.max(label.level, attribute?.level ?? 0));
    if (attribute) await markAttribute(tx, item, attribute.id, label.id, isOn);
    else await markItem(tx, item.id, label.id, isOn);
    await editItem(tx, item, { level: (await labelLevels(tx, [item.id])).get(item.id) ?? 0 });
  });
}
