// Where and when a File was seen.

import { newId } from "../../db/rows.ts";
import type { ItemRow, Tables } from "../../db/tables.ts";
import { invalid, notFound } from "../../values/errors.ts";
import type { ItemRef, Page } from "../../values/items.ts";
import type { Millis } from "../../values/time.ts";
import { findItem } from "../access/read-gate.ts";
import { type Scope, scanning } from "../access/scope.ts";
import { coreWrite } from "../access/write-gate.ts";
import { editItem } from "../items/item-writes.ts";
import { listRows } from "../query/listing.ts";
import { unseal } from "../storage/database.ts";

export type Occurrence = Tables["occurrence"];

interface Fields {
  fileName?: string;
  path?: string;
  date?: Millis;
}

const occurrencesOf = (scope: Scope, file: ItemRow) =>
  unseal(scope).db.selectFrom("occurrence").where("item_id", "=", file.id).selectAll();

export const listOccurrences = async (scope: Scope, ref: ItemRef, page: Page) =>
  listRows(occurrencesOf(scanning(scope), await findItem(scope, ref)).orderBy("id"), page);

export async function findOccurrence(scope: Scope, ref: ItemRef, id: number) {
  const file = await findItem(scope, ref);
  const occurrence = await occurrencesOf(scope, file).where("id", "=", id).executeTakeFirst();
  if (!occurrence) throw notFound(`no occurrence with the id ${id} on this File.`);
  return { file, occurrence };
}

/** An empty text clears its field. */
function withFields(before: Occurrence, { fileName, path, date }: Fields): Occurrence {
  const after = {
    ...before,
    file_name: (fileName ?? before.file_name) || null,
    path: (path ?? before.path) || null,
    date: date ?? before.date,
  };
  if ((fileName ?? path ?? date) !== undefined && (after.file_name ?? after.path ?? after.date) !== null) return after;
  throw invalid("An occurrence needs at least one of fileName, path and date.");
}

export const addOccurrence = (scope: Scope, ref: ItemRef, fields: Fields) =>
  coreWrite(scope, async (tx) => {
    const file = await findItem(tx, ref);
    const blank = { item_id: file.id, id: await newId(tx), file_name: null, path: null, date: null };
    const occurrence = withFields(blank, fields);
    await tx.db.insertInto("occurrence").values(occurrence).execute();
    await editItem(tx, file);
    return occurrence;
  });

export const changeOccurrence = (scope: Scope, ref: ItemRef, id: number, fields: Fields) =>
  coreWrite(scope, async (tx) => {
    const { file, occurrence } = await findOccurrence(tx, ref, id);
    const changed = withFields(occurrence, fields);
    await tx.db.updateTable("occurrence").set(changed).where("item_id", "=", file.id).where("id", "=", id).execute();
    await editItem(tx, file);
    return changed;
  });

export const deleteOccurrence = (scope: Scope, ref: ItemRef, id: number) =>
  coreWrite(scope, async (tx) => {
    const { file } = await findOccurrence(tx, ref, id);
    await tx.db.deleteFrom("occurrence").where("item_id", "=", file.id).where("id", "=", id).execute();
    await editItem(tx, file);
  });
