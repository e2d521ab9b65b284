// The rows of the `link` table, and conditions over them.

import { sql } from "kysely";
import { insertRows } from "../../db/rows.ts";
import { type LinkRow, NOBODY } from "../../db/tables.ts";
import { associationTypes } from "../../values/types/association-types.ts";
import { type Condition, visible } from "../access/read-gate.ts";
import type { Scope } from "../access/scope.ts";
import type { CoreTx } from "../access/write-gate.ts";

const DIRECTED = new Set(associationTypes.filter((type) => type.fileAction).map((type) => type.branch));

/** The primary key. */
export const LINK_KEY = [
  "from_id",
  "to_id",
  "association",
  "source_id",
  "from_hashes",
  "to_hashes",
  "original_id",
] as const;

/** Makes a stored link that is given again belong to the run that gave it last. */
export const RENEW_LINK = sql`(${sql.raw(LINK_KEY.join())}) do update set run_id = excluded.run_id`;

export const linkKeyOf = (row: LinkRow): Partial<LinkRow> =>
  Object.fromEntries(LINK_KEY.map((column) => [column, row[column]]));

/** The `association` of a relationship of this type. */
export const asAssociation = (type: string) => `>${type}`;

/** The type of the relationship that a link is, if it is one. */
export const relationshipIn = ({ association }: Pick<LinkRow, "association">) =>
  association.startsWith(">") ? association.slice(1) : undefined;

/** An item's id, and the hashes by which a File was named, or the slot of a group's piece. */
export type End = readonly [id: number, hashes: number];

/** A link with no direction starts at the lower id, so that either end makes the same row. */
export function linkRow(from: End, to: End, association: string, source_id = NOBODY): LinkRow {
  const [[from_id, from_hashes], [to_id, to_hashes]] =
    from[0] < to[0] || DIRECTED.has(association) || relationshipIn({ association }) ? [from, to] : [to, from];
  return {
    from_id,
    to_id,
    association,
    source_id,
    from_hashes,
    to_hashes,
    original_id: 0,
    id: null,
    level: 0,
    given_by: null,
    run_id: null,
    removed: 0,
  };
}

/** The same link between other ends. */
export function movedLink(row: LinkRow, from: End, to: End): LinkRow {
  const { from_id, to_id, from_hashes, to_hashes } = linkRow(from, to, row.association);
  const given_by = row.given_by && (row.given_by === row.from_id ? from[0] : to[0]);
  return { ...row, from_id, to_id, from_hashes, to_hashes, given_by };
}

/**
 * Leaves out removed links, relationships above the reader's clearance, and links between two items that have since
 * been joined. Those are kept in case the items are parted again. The caller must check that both ends are visible.
 */
export const linkHolds = ({ clearance }: Pick<Scope, "clearance">): Condition =>
  sql`link.removed = 0 and link.from_id <> link.to_id and link.level <= ${clearance}`;

/**
 * The ids at the other end of some items' links. `ends` is the SQL that picks those items, such as "= 7" or "in (…)".
 */
const otherEnds = (scope: Scope, ends: ReturnType<typeof sql>, narrowing = sql``) =>
  sql`select to_id from link where from_id ${ends} and ${linkHolds(scope)} ${narrowing} union all select from_id from link where to_id ${ends} and ${linkHolds(scope)} ${narrowing}`;

/** Items with a link to `id`: of any kind, or of one association. */
export function linkedTo(scope: Scope, id: number, association?: string): Condition {
  const narrowing = association === undefined ? sql`` : sql`and association = ${association}`;
  return sql`item.id in (${otherEnds(scope, sql`= ${id}`, narrowing)})`;
}

/** Items with a link to `id` that meets the condition. */
export const linkedWhere = (scope: Scope, id: number, condition: Condition): Condition =>
  sql`item.id in (${otherEnds(scope, sql`= ${id}`, sql`and ${condition}`)})`;

/** The targets of a File's action. */
export const actedOnBy = (scope: Scope, fileId: number, action: string): Condition =>
  sql`item.id in (select to_id from link where from_id = ${fileId} and association = ${action} and ${linkHolds(scope)})`;

/** Other items that share a group with `id`. A group that the reader cannot see connects nothing. */
export function sharingGroupWith(scope: Scope, id: number): Condition {
  const groups = sql`select shared.id from item as shared
    where shared.id in (${otherEnds(scope, sql`= ${id}`)}) and shared.kind = 'group' and ${visible(scope, "shared")}`;
  return sql`item.id <> ${id} and item.id in (${otherEnds(scope, sql`in (${groups})`)})`;
}

/** Stores the links that are not stored yet, and gives each relationship among them an id. */
export async function insertLinks(
  tx: CoreTx,
  rows: readonly LinkRow[],
  ifStored: "nothing" | typeof RENEW_LINK = "nothing",
): Promise<void> {
  const unnumbered = rows.filter((row) => row.id === null && relationshipIn(row));
  const ids = await tx.engine.newIds(tx.db, unnumbered.length);
  for (const [index, row] of unnumbered.entries()) row.id = ids[index] ?? null;
  await insertRows(tx, "link", rows, ifStored);
}

/**
 * Removes the selected links that the writer is cleared for. A source's link is only marked as removed, so that its
 * next run does not bring it back.
 */
export async function removeLinks({ db, clearance }: CoreTx, selected: Condition): Promise<void> {
  const isDoomed = sql<boolean>`${selected} and level <= ${clearance}`;
  await db.deleteFrom("link").where(isDoomed).where("source_id", "=", NOBODY).execute();
  await db.updateTable("link").set({ removed: 1 }).where(isDoomed).execute();
}

export const assetsOf = (parentId: number): Condition =>
  sql`item.id in (select id from item as asset where asset.parent_id = ${parentId})`;
