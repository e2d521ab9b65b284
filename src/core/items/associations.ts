// Linking and unlinking. Both ends are found in one scope, so no link crosses owners.

import { sql } from "kysely";
import { insertRows } from "../../db/rows.ts";
import type { ItemRow, LinkRow } from "../../db/tables.ts";
import { invalid } from "../../values/errors.ts";
import type { ItemRef } from "../../values/items.ts";
import { quote } from "../../values/text.ts";
import type { AssociationType } from "../../values/types/association-types.ts";
import { findItem, visibleItems } from "../access/read-gate.ts";
import type { Scope } from "../access/scope.ts";
import { type CoreTx, coreWrite, note } from "../access/write-gate.ts";
import { hashesInRef, markWorkedOn } from "../claims/edit.ts";
import { type End, linkHolds, linkRow, removeLinks } from "./links.ts";

function checkPair({ name, fileAction, one, others }: AssociationType, from: ItemRow, to: ItemRow): void {
  const fits = (first: ItemRow, second: ItemRow) => first.type === one && others.includes(second.type);
  if (fits(from, to) || (!fileAction && fits(to, from))) return;
  throw invalid(`${name} links the type ${one} to ${others.join(" or ")}. It cannot link ${from.type} to ${to.type}.`);
}

/** The ids that are linked or unlinked along with `end`: a victim's assets, and the victim of a newly linked asset. */
async function companions(tx: CoreTx, end: ItemRow, isOn: boolean): Promise<number[]> {
  if (end.kind === "victimAsset") return isOn && end.parent_id ? [end.parent_id] : [];
  if (end.kind !== "victim") return [];
  const assets = await visibleItems(tx).where("parent_id", "=", end.id).select("id").execute();
  if (isOn && assets.length === 0)
    throw invalid(`The victim ${quote(end.name)} needs at least one victim asset before it can be associated.`);
  return assets.map(({ id }) => id);
}

/**
 * Links a victim's new asset to each item that the victim is linked to with all of its other assets. Where only some
 * of them are linked, somebody has chosen those, and the new one is not added.
 */
export async function linkLikeSiblings(tx: CoreTx, victimId: number, assetId: number): Promise<void> {
  const others = sql`select id from item where id = ${victimId}
    union select id from item where parent_id = ${victimId} and id <> ${assetId}`;
  const { rows: linked } = await sql<{ id: number }>`select id from (
      select to_id as id, from_id as own from link where from_id in (${others}) and ${linkHolds(tx)}
      union select from_id, to_id from link where to_id in (${others}) and ${linkHolds(tx)}
    ) as ends group by id having count(*) = (select count(*) from (${others}) as others)`.execute(tx.db);
  const rows = linked.map(({ id }) => linkRow([id, 0], [assetId, 0], ""));
  await insertRows(tx, "link", rows, "nothing");
}

/** With no `association`, it also removes the relationships between the ends, as far as the writer can see them. */
async function unlink(tx: CoreTx, rows: readonly LinkRow[], association?: AssociationType): Promise<void> {
  for (const { from_id, to_id } of rows) {
    const between = sql<boolean>`from_id = ${from_id} and to_id = ${to_id}`;
    if (association) await removeLinks(tx, sql`${between} and association = ${association.branch}`);
    else
      for (const ends of [between, sql<boolean>`from_id = ${to_id} and to_id = ${from_id}`])
        await removeLinks(tx, ends);
  }
}

/**
 * Links or unlinks two items. Doing either twice is not an error. With no `association`, unlinking removes every link
 * between them.
 */
export function setLink(
  scope: Scope,
  fromRef: ItemRef,
  toRef: ItemRef,
  isOn: boolean,
  association?: AssociationType,
): Promise<void> {
  return coreWrite(scope, async (tx) => {
    const [from, to] = [await findItem(tx, fromRef), await findItem(tx, toRef)];
    if (from.id === to.id) throw invalid("An item cannot be associated with itself.");
    if (association) checkPair(association, from, to);
    const [fromEnd, toEnd]: [End, End] = [
      [from.id, hashesInRef(from, fromRef)],
      [to.id, hashesInRef(to, toRef)],
    ];
    const pairs: [End, End][] = [
      [fromEnd, toEnd],
      ...(await companions(tx, to, isOn)).map((id): [End, End] => [fromEnd, [id, 0]]),
      ...(await companions(tx, from, isOn)).map((id): [End, End] => [[id, 0], toEnd]),
    ];
    const rows = pairs.map(([one, other]) => linkRow(one, other, association?.branch ?? ""));
    await (isOn ? insertRows(tx, "link", rows, "nothing") : unlink(tx, rows, association));
    note(tx, association?.name ?? to.type);
    await markWorkedOn(tx, from, fromRef);
    await markWorkedOn(tx, to, toRef);
  });
}
