import type { AttributeRow } from "../../db/tables.ts";
import type { AttributeDraft } from "../../values/drafts.ts";
import { invalid, notFound } from "../../values/errors.ts";
import { groupBy, type ItemRef } from "../../values/items.ts";
import { fold, quote } from "../../values/text.ts";
import { idsOf, type Visible, type VisibleItem, visibleAttributes } from "../access/read-gate.ts";
import type { Scope } from "../access/scope.ts";
import { type CoreTx, coreWrite, note } from "../access/write-gate.ts";
import { textMaker } from "../claims/drafts/draft-words.ts";
import {
  type Attribute,
  addText,
  changeAttribute,
  labelAttribute,
  removeAttribute,
  visibleAttributesOf,
} from "../claims/drafts/person-texts.ts";
import type { Editor } from "../claims/drafts/removal.ts";
import { editClaims } from "../claims/edit.ts";
import type { Shown } from "../claims/entry.ts";
import type { Text } from "../claims/rules/claim.ts";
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

/** An attribute that was given no XID has one that is made from its id. */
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

function noteAttribute(tx: CoreTx, { id, type, level }: AttributeRow): void {
  note(tx, type, level);
  tx.ledger.attributeId = id;
}

function rowWithId({ attributes }: Shown, id?: number): AttributeRow {
  const attribute = attributes.find(({ row }) => row.id === id);
  if (!attribute) throw new Error("An attribute that was just written is not among those that its item shows.");
  return attribute.row;
}

/** The names of labels that are saved along with a text, so that it is never there under a weaker label than was meant. */
interface LabelChanges {
  addLabels?: string[];
  removeLabels?: string[];
}

const labelsNamed = ({ set }: Editor, names: readonly string[] = []) =>
  names.map((name) => {
    const label = set.labels.get(fold(name));
    if (!label) throw invalid(`There is no security label ${quote(name)}.`);
    return label;
  });

export function addAttribute(
  scope: Scope,
  ref: ItemRef,
  { addLabels, ...sent }: AttributeDraft & LabelChanges,
): Promise<AttributeRow> {
  return coreWrite(scope, async (tx) => {
    let text: Text | undefined;
    const { shown } = await editClaims(tx, ref, (editor) => {
      const draft = addLabels
        ? { ...sent, labels: labelsNamed(editor, addLabels).map(({ name }) => ({ name })) }
        : sent;
      tx.directory.attributeTypes.check(draft.type, draft.value);
      text = addText(editor, textMaker(editor.set, editor.entry)(draft), Boolean(draft.displayed));
    });
    const attribute = rowWithId(shown, text?.id);
    noteAttribute(tx, attribute);
    return attribute;
  });
}

/** A person's change to one attribute that they can see. */
export function editAttribute(
  tx: CoreTx,
  ref: ItemRef,
  id: number,
  edit: (editor: Editor, attribute: Attribute, stored: AttributeRow) => void,
) {
  return editClaims(tx, ref, async (editor, item) => {
    const stored = await findAttribute(tx, item, id);
    const attribute = visibleAttributesOf(editor).find((one) => one.id === id);
    if (!attribute) throw new Error("A stored attribute is not among those that its item's claims give.");
    noteAttribute(tx, stored);
    edit(editor, attribute, stored);
  });
}

export function updateAttribute(
  scope: Scope,
  ref: ItemRef,
  id: number,
  { value, displayed, source, addLabels, removeLabels }: Partial<Omit<AttributeDraft, "type">> & LabelChanges,
) {
  return coreWrite(scope, async (tx) => {
    const { shown } = await editAttribute(tx, ref, id, (editor, attribute, { type, value: stored }) => {
      const [added, removed] = [labelsNamed(editor, addLabels), labelsNamed(editor, removeLabels)];
      for (const label of added) labelAttribute(editor, attribute, label, true);
      for (const label of removed) labelAttribute(editor, attribute, label, false);
      if ((value ?? displayed ?? source) === undefined) return;
      const labels = [...new Set([...attribute.labels, ...added])].filter((label) => !removed.includes(label));
      if (value !== undefined) tx.directory.attributeTypes.check(type, value);
      const text = textMaker(editor.set, editor.entry)({ type, value: value ?? stored, source });
      changeAttribute(editor, Object.assign(attribute, { labels }), text, displayed ?? attribute.displayed > 0);
    });
    return rowWithId(shown, id);
  });
}

export async function deleteAttribute(scope: Scope, ref: ItemRef, id: number): Promise<void> {
  await coreWrite(scope, (tx) => editAttribute(tx, ref, id, removeAttribute));
}
