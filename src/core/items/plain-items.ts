// Victims and assets: a name and a few free-text fields, with no rules of their own.
import { newId } from "../../db/rows.ts";
import type { ItemRow } from "../../db/tables.ts";
import { given } from "../../values/fields.ts";
import { fieldsOf, type ItemFields, type ItemKind, type ItemRef, packFields } from "../../values/items.ts";
import { findItem } from "../access/read-gate.ts";
import type { Scope } from "../access/scope.ts";
import { write } from "../access/write-gate.ts";
import { blankItem, editItem, insertItems } from "./item-writes.ts";

export interface PlainInput {
  name: string;
  fields: ItemFields;
}

/** An asset has a `parent`, and is as hidden as that is. */
export function createPlainItem(
  scope: Scope,
  kind: ItemKind,
  type: string,
  { name, fields }: PlainInput,
  parent?: ItemRef,
): Promise<ItemRow> {
  return write(scope, async (tx) => {
    const holder = parent && (await editItem(tx, await findItem(tx, parent)));
    const item = blankItem(tx, await newId(tx), kind, type, name);
    Object.assign(item, { fields: packFields(fields), parent_id: holder?.id ?? null, level: holder?.level ?? 0 });
    await insertItems(tx, [item]);
    return item;
  });
}

export function updatePlainItem(scope: Scope, ref: ItemRef, { name, fields }: PlainInput): Promise<ItemRow> {
  return write(scope, async (tx) => {
    const item = await findItem(tx, ref);
    return editItem(tx, item, { name, fields: packFields({ ...fieldsOf(item), ...given(fields) }) });
  });
}
