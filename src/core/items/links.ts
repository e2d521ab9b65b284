// The rows of the `link` table, and conditions over them.

import { sql } from "kysely";
import { type LinkRow, NOBODY } from "../../db/tables.ts";
import { associationTypes } from "../../values/types/association-types.ts";
import { type Condition, visible } from "../access/read-gate.ts";
import type { Scope } from "../access/scope.ts";

const DIRECTED = new Set(associationTypes.filter((type) => type.fileAction).map((type) => type.branch));

/** An item's id, and the hashes by which it was named if it is a File. */
export type End = readonly [id: number, hashes: number];

/** A link with no direction starts at the lower id, so that either end makes the same row. */
export function linkRow(from: End, to: End, association: string, source_id = NOBODY): LinkRow {
  const [[from_id, from_hashes], [to_id, to_hashes]] =
    from[0] < to[0] || DIRECTED.has(association) ? [from, to] : [to, from];
  return { from_id, to_id, association, source_id, from_hashes, to_hashes, given_by: null, run_id: null, removed: 0 };
}

/**
 * Leaves out removed links, and links between two Files that have since been joined. Those are kept in case the Files
 * are split again.
 */
export const linkHolds: Condition = sql`removed = 0 and from_id <> to_id`;

/**
 * The ids at the other end of some items' links. `ends` is the SQL that picks those items, such as "= 7" or "in (…)".
 */
const otherEnds = (ends: ReturnType<typeof sql>, narrowing = sql``) =>
  sql`select to_id from link where from_id ${ends} and ${linkHolds} ${narrowing} union all select from_id from link where to_id ${ends} and ${linkHolds} ${narrowing}`;

/** Items with a link to `id`: of any kind, or of one association. */
export function linkedTo(id: number, association?: string): Condition {
  const narrowing = association === undefined ? sql`` : sql`and association = ${association}`;
  return sql`item.id in (${otherEnds(sql`= ${id}`, narrowing)})`;
}

/** The targets of a File's action. */
export const actedOnBy = (fileId: number, action: string): Condition =>
  sql`item.id in (select to_id from link where from_id = ${fileId} and association = ${action} and ${linkHolds})`;

/** Other items that share a group with `id`. A group that the reader cannot see connects nothing. */
export function sharingGroupWith(scope: Scope, id: number): Condition {
  const groups = sql`select shared.id from item as shared
    where shared.id in (${otherEnds(sql`= ${id}`)}) and shared.kind = 'group' and ${visible(scope, "shared")}`;
  return sql`item.id <> ${id} and item.id in (${otherEnds(sql`in (${groups})`)})`;
}

export const assetsOf = (parentId: number): Condition =>
  sql`item.id in (select id from item as asset where asset.parent_id = ${parentId})`;
