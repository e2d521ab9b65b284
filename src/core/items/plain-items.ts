// Tasks, victims and assets. Each is a name and a few fields that only people write, so they have no claims.

import { insertRows } from "../../db/rows.ts";
import type { ItemRow } from "../../db/tables.ts";
import { given } from "../../values/fields.ts";
import { fieldsOf, type ItemFields, type ItemKind, type ItemRef, packFields } from "../../values/items.ts";
import { asWritten, findItem, type VisibleItem, visibleItems } from "../access/read-gate.ts";
import type { Scope } from "../access/scope.ts";
import { coreWrite, inCore, type Tx } from "../access/write-gate.ts";
import { engineOf, newId } from "../storage/database.ts";
import type { Store } from "../storage/store.ts";
import { linkLikeSiblings } from "./associations.ts";
import { changesBetween, historyRow } from "./history.ts";
import { blankItem, editItem, insertItems, updateItems } from "./item-writes.ts";

export interface PlainInput {
  name: string;
  fields: ItemFields;
}

export type PlainColumns = Pick<ItemRow, "name" | "fields" | "wake_at">;
type PlainKind = Exclude<ItemKind, "indicator" | "group">;

export async function addPlainItem(
  tx: Tx,
  kind: PlainKind,
  type: string,
  { name, fields, wake_at }: PlainColumns,
  parent?: VisibleItem,
) {
  const item = blankItem(inCore(tx), await newId(tx), kind, type, name);
  Object.assign(item, { fields, wake_at, parent_id: parent?.id ?? null, level: parent?.level ?? 0 });
  await insertItems(inCore(tx), [item]);
  return asWritten(item);
}

/** With no changes, it records that a person changed something that belongs to the item. */
export const changePlainItem = (tx: Tx, item: VisibleItem, { name, fields, wake_at }: PlainColumns = item) =>
  editItem(inCore(tx), item, { name, fields, wake_at });

/** The owners in which an item of this kind is due to be looked at. */
export async function ownersWithDueItems(store: Store, kind: PlainKind): Promise<number[]> {
  const due = engineOf(store).reads.selectFrom("item").where("wake_at", "<=", Date.now()).where("kind", "=", kind);
  return [...new Set((await due.select("owner_id").execute()).map(({ owner_id }) => owner_id))];
}

/** Changes each item of this kind whose `wake_at` has come. */
export async function wakeItems(tx: Tx, kind: PlainKind, change: (item: ItemRow) => Omit<PlainColumns, "name">) {
  const due = await visibleItems(tx).where("kind", "=", kind).where("wake_at", "<=", tx.now).selectAll().execute();
  const edits = due.map((before) => ({ before, after: { ...before, ...change(before) } }));
  await updateItems(inCore(tx), edits);
  const history = edits.map(({ before, after }) =>
    historyRow(inCore(tx), after, changesBetween({ row: before }, { row: after })),
  );
  await insertRows(inCore(tx), "history", history);
  return edits;
}

/** An asset has a `parent`, and is hidden from the same readers as its parent. */
export function createPlainItem(
  scope: Scope,
  kind: PlainKind,
  type: string,
  { name, fields }: PlainInput,
  parent?: ItemRef,
): Promise<VisibleItem> {
  return coreWrite(scope, async (tx) => {
    const holder = parent && (await editItem(tx, await findItem(tx, parent)));
    const item = await addPlainItem(tx, kind, type, { name, fields: packFields(fields), wake_at: null }, holder);
    if (holder?.kind === "victim") await linkLikeSiblings(tx, holder.id, item.id);
    return item;
  });
}

export function updatePlainItem(
  scope: Scope,
  ref: ItemRef,
  { name, fields }: Partial<PlainInput>,
): Promise<VisibleItem> {
  return coreWrite(scope, async (tx) => {
    const item = await findItem(tx, ref);
    const changed = await editItem(tx, item, {
      name: name ?? item.name,
      fields: packFields({ ...fieldsOf(item), ...given(fields ?? {}) }),
    });
    // An asset has no page of its own, so its changes belong in the history of its victim or adversary too.
    if (item.parent_id) tx.ledger.mention(await findItem(tx, { id: item.parent_id }));
    return changed;
  });
}
