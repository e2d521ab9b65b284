// Listing, creating, changing and deleting an owner's security labels.

import { newId } from "../../db/rows.ts";
import type { LabelRow } from "../../db/tables.ts";
import { findTlpLabel, HIGHEST_LEVEL, tlpLabelLike } from "../../values/access.ts";
import type { LabelDraft } from "../../values/drafts.ts";
import { invalid, Refusal } from "../../values/errors.ts";
import { given } from "../../values/fields.ts";
import type { Page, Paged } from "../../values/items.ts";
import { fold, quote } from "../../values/text.ts";
import type { Scope } from "../access/scope.ts";
import { raiseRights } from "../access/scope.ts";
import { type CoreTx, coreWrite, note, noteChanges, type Tx } from "../access/write-gate.ts";
import { touchItems } from "../items/item-writes.ts";
import { type FilterQuery, filterConditions, nameColumn } from "../query/filtering.ts";
import { carriersOf, listRows } from "../query/listing.ts";
import { findLabel, ownersLabels, tryLabel } from "./labels.ts";

export async function listLabels(scope: Scope, query: FilterQuery, page: Page): Promise<Paged<LabelRow>> {
  const conditions = await filterConditions(scope, { name: nameColumn("label.name_key") }, query);
  return listRows(
    ownersLabels(scope)
      .where((eb) => eb.and(conditions))
      .selectAll()
      .orderBy("id"),
    page,
  );
}

async function checkNameIsFree(tx: CoreTx, name: string, self?: LabelRow): Promise<void> {
  const holder = await tryLabel(tx, name);
  if (holder && holder.id !== self?.id) throw invalid(`The security label ${quote(holder.name)} exists already.`);
  const real = tlpLabelLike(name);
  if (real) throw invalid(`${quote(name)} would look like ${real.name}, but hide nothing. Use ${real.name} itself.`);
}

export function createLabel(scope: Scope, { name, description = "", color }: LabelDraft): Promise<LabelRow> {
  return coreWrite(scope, async (tx) => {
    await checkNameIsFree(tx, name);
    const label = {
      id: await newId(tx),
      owner_id: tx.owner.id,
      name,
      name_key: fold(name),
      description,
      color: color ?? null,
      level: 0,
      date_added: tx.now,
    };
    await tx.db.insertInto("label").values(label).execute();
    note(tx, name);
    return label;
  });
}

/**
 * Renaming or deleting a label changes every item that has it, so only a user who is cleared for every level may do it.
 */
async function changeEverywhere(tx: CoreTx, label: LabelRow, verb: string): Promise<void> {
  if (findTlpLabel(label.name)) throw invalid(`${label.name} is built in, and cannot be ${verb}.`);
  if (tx.clearance < HIGHEST_LEVEL)
    throw new Refusal("roleTooLow", `A security label can be ${verb} only with red clearance.`);
  for await (const items of carriersOf(
    raiseRights(tx, { privateTo: "all" }, "Private items carry the label too, and are only stamped."),
    "label",
    label.id,
  ))
    await touchItems(tx, items);
}

/** A null takes the colour away. */
type LabelChanges = Partial<Omit<LabelDraft, "color">> & { color?: string | null };

/** `afterRename` runs in the same write, for whatever else refers to the label by its name. */
export function updateLabel(
  scope: Scope,
  oldName: string,
  changes: LabelChanges,
  afterRename: (tx: Tx, oldName: string, name: string) => Promise<void>,
): Promise<LabelRow> {
  return coreWrite(scope, async (tx) => {
    const stored = await findLabel(tx, oldName);
    const label = { ...stored, ...given(changes), name_key: fold(changes.name ?? stored.name) };
    if (label.name !== stored.name) {
      await checkNameIsFree(tx, label.name, stored);
      await changeEverywhere(tx, stored, "renamed");
      await afterRename(tx, stored.name, label.name);
    }
    await tx.db.updateTable("label").set(label).where("id", "=", label.id).execute();
    note(tx, label.name);
    noteChanges(tx, `the label ${label.name}`, stored, { ...label, name_key: stored.name_key });
    return label;
  });
}

/** `afterwards` runs in the same write, as in `updateLabel`. */
export function deleteLabel(
  scope: Scope,
  name: string,
  afterwards: (tx: Tx, name: string) => Promise<void>,
): Promise<void> {
  return coreWrite(scope, async (tx) => {
    const label = await findLabel(tx, name);
    await changeEverywhere(tx, label, "deleted");
    for (const table of ["item_label", "attribute_label"] as const)
      await tx.db.deleteFrom(table).where("label_id", "=", label.id).execute();
    await tx.db.deleteFrom("label").where("id", "=", label.id).execute();
    await afterwards(tx, label.name);
    note(tx, label.name);
  });
}
