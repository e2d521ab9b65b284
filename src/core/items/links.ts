// The rows of the `link` table, and conditions over them.
import { sql } from "kysely";
import type { Tables } from "../../db/tables.ts";
import { associationTypes } from "../../values/types/association-types.ts";
import { type Condition, visible } from "../access/read-gate.ts";
import type { Scope } from "../access/scope.ts";

const DIRECTED = new Set(associationTypes.filter((type) => type.fileAction).map((type) => type.branch));

/** A link with no direction starts at the lower id, so that either end makes the same row. */
export function linkRow(from: number, to: number, association: string): Tables["link"] {
  const keepsOrder = from < to || DIRECTED.has(association);
  return { from_id: keepsOrder ? from : to, to_id: keepsOrder ? to : from, association };
}

export const untypedLink = (one: number, other: number) => linkRow(one, other, "");

/** `ends` follows a column's name: "= 7", or "in (…)". */
const otherEnds = (ends: ReturnType<typeof sql>, narrowing = sql``) =>
  sql`select to_id from link where from_id ${ends} ${narrowing} union all select from_id from link where to_id ${ends} ${narrowing}`;

/** Items with a link to `id`: of any kind, or of one association. */
export function linkedTo(id: number, association?: string): Condition {
  const narrowing = association === undefined ? sql`` : sql`and association = ${association}`;
  return sql`item.id in (${otherEnds(sql`= ${id}`, narrowing)})`;
}

/** The targets of a File's action. */
export const actedOnBy = (fileId: number, action: string): Condition =>
  sql`item.id in (select to_id from link where from_id = ${fileId} and association = ${action})`;

/** Other items that share a group with `id`. A group that the reader cannot see connects nothing. */
export function sharingGroupWith(scope: Scope, id: number): Condition {
  const groups = sql`select shared.id from item as shared
    where shared.id in (${otherEnds(sql`= ${id}`)}) and shared.kind = 'group' and ${visible(scope, "shared")}`;
  return sql`item.id <> ${id} and item.id in (${otherEnds(sql`in (${groups})`)})`;
}

export const assetsOf = (parentId: number): Condition =>
  sql`item.id in (select id from item as asset where asset.parent_id = ${parentId})`;
