// Where and when a File was seen.

import type { ItemRow, Tables } from "../../db/tables.ts";
import type { OccurrenceDraft } from "../../values/drafts.ts";
import { invalid, notFound } from "../../values/errors.ts";
import type { ItemRef, Page } from "../../values/items.ts";
import type { Millis } from "../../values/time.ts";
import { findItem } from "../access/read-gate.ts";
import { type Scope, scanning } from "../access/scope.ts";
import { coreWrite } from "../access/write-gate.ts";
import { removeWhere } from "../claims/drafts/removal.ts";
import { editClaims } from "../claims/edit.ts";
import { occurrenceKey } from "../claims/rules/claim.ts";
import { occurrenceOfRow } from "../claims/storage/stored.ts";
import { listRows } from "../query/listing.ts";
import { unseal } from "../storage/database.ts";

export type Occurrence = Tables["occurrence"];

interface Fields {
  fileName?: string;
  path?: string;
  /** Null clears it. */
  date?: Millis | null;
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
function withFields(before: OccurrenceDraft, { fileName, path, date }: Fields): OccurrenceDraft {
  const after = {
    fileName: (fileName ?? before.fileName) || undefined,
    path: (path ?? before.path) || undefined,
    date: date === null ? undefined : (date ?? before.date),
  };
  if (
    [fileName, path, date].some((sent) => sent !== undefined) &&
    (after.fileName ?? after.path ?? after.date) !== undefined
  )
    return after;
  throw invalid("An occurrence needs at least one of fileName, path and date.");
}

/**
 * Replaces a stored occurrence, which then counts as the person's. Without `id` it only adds one, and without `fields`
 * it only removes one.
 */
const editOccurrence = (scope: Scope, ref: ItemRef, id?: number, fields?: Fields) =>
  coreWrite(scope, async (tx) => {
    const before = id === undefined ? undefined : occurrenceOfRow((await findOccurrence(tx, ref, id)).occurrence, true);
    const after = fields && { ...withFields(before ?? {}, fields), id: id ?? 0 };
    const { shown } = await editClaims(tx, ref, ({ entry, claim: { said } }) => {
      if (before)
        removeWhere(entry, "occurrences", occurrenceKey, (one) =>
          one.id === undefined ? occurrenceKey(one) === occurrenceKey(before) : one.id === id,
        );
      if (after) said.occurrences = [...(said.occurrences ?? []), after];
    });
    return shown.occurrences.find((row) => row.id === after?.id);
  });

export const addOccurrence = (scope: Scope, ref: ItemRef, fields: Fields) =>
  editOccurrence(scope, ref, undefined, fields) as Promise<Occurrence>;

export const changeOccurrence = (scope: Scope, ref: ItemRef, id: number, fields: Fields) =>
  editOccurrence(scope, ref, id, fields) as Promise<Occurrence>;

export async function deleteOccurrence(scope: Scope, ref: ItemRef, id: number): Promise<void> {
  await editOccurrence(scope, ref, id);
}
