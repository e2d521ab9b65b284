// Security labels on items and attributes. Creating and changing the labels themselves is in label-resources.ts.

import { sql } from "kysely";
import type { LabelRow } from "../../db/tables.ts";
import { notFound } from "../../values/errors.ts";
import { groupBy, type ItemRef } from "../../values/items.ts";
import { fold, quote } from "../../values/text.ts";
import { type Condition, findItem, idsOf, type Visible } from "../access/read-gate.ts";
import type { Scope } from "../access/scope.ts";
import { coreWrite, note } from "../access/write-gate.ts";
import { removeLabels } from "../claims/drafts/by-person.ts";
import { addLabels } from "../claims/drafts/draft-words.ts";
import { type Attribute, labelAttribute } from "../claims/drafts/person-texts.ts";
import type { Editor } from "../claims/drafts/removal.ts";
import { editClaims } from "../claims/edit.ts";
import { unseal } from "../storage/database.ts";
import { editAttribute, findAttribute } from "./attributes.ts";

export const labelledWith = (labelId: number): Condition =>
  sql`item.id in (select item_id from item_label where label_id = ${labelId})`;

export const ownersLabels = (scope: Scope) =>
  unseal(scope).db.selectFrom("label").where("label.owner_id", "=", scope.owner.id);

export const tryLabel = (scope: Scope, name: string) =>
  ownersLabels(scope).where("name_key", "=", fold(name)).selectAll().executeTakeFirst();

export async function findLabel(scope: Scope, name: string): Promise<LabelRow> {
  const label = await tryLabel(scope, name);
  if (!label) throw noSuchLabel(scope, name);
  return label;
}

const noSuchLabel = (scope: Scope, name: string) =>
  notFound(`no security label ${quote(name)} in ${quote(scope.owner.name)}.`);

/** The labels of the items, by item id. */
export async function labelsOf(scope: Scope, items: readonly Visible[]) {
  const { db, engine } = unseal(scope);
  const rows = await db
    .selectFrom("item_label")
    .innerJoin("label", "label.id", "item_label.label_id")
    .where(engine.among("item_label.item_id", idsOf(items)))
    .selectAll("label")
    .select("item_label.item_id")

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

/** Puts an existing label on, or takes it off. */
export function setLabel(scope: Scope, { ref, attributeId }: LabelHolder, name: string, isOn: boolean): Promise<void> {
  return coreWrite(scope, async (tx) => {
    function mark(editor: Editor, attribute?: Attribute): void {
      const label = editor.set.labels.get(fold(name));
      if (!label) throw noSuchLabel(tx, name);
      note(tx, label.name, label.level);
      if (attribute) labelAttribute(editor, attribute, label, isOn);
      else if (isOn) addLabels(editor.entry, editor.claim, [label]);
      else removeLabels(editor.entry, (one) => one === label);
    }
    await (attributeId === undefined
      ? editClaims(tx, ref, (editor) => mark(editor))
      : editAttribute(tx, ref, attributeId, mark));
  });
}
