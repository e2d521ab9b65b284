// Reads the audit trail, which the write gate writes.

import { type SqlBool, sql } from "kysely";
import type { Connection } from "../../db/engine.ts";
import { INSTANCE, type ItemRow, type Tables } from "../../db/tables.ts";
import { notFound } from "../../values/errors.ts";
import type { Page, Paged } from "../../values/items.ts";
import { quote } from "../../values/text.ts";
import type { Millis } from "../../values/time.ts";
import { shownName, userNameBehind } from "../access/anonymity.ts";
import { type Condition, itemsWithIds, visible, visibleTombstones } from "../access/read-gate.ts";
import { type CallerScope, requireInstanceAdmin, requireRole, type Scope, scanning } from "../access/scope.ts";
import type { FieldChange } from "../items/history.ts";
import { unseal } from "../storage/database.ts";
import { changesIn } from "./item-history.ts";
import { listRows } from "./listing.ts";

export interface AuditedItem extends Pick<ItemRow, "id" | "kind" | "type" | "name"> {
  deleted: boolean;
}

export interface AuditEntry
  extends Pick<Tables["audit"], "stamp" | "dated_at" | "action" | "detail" | "item_count" | "request_id"> {
  /** In the history of one item: what the write changed in it. */
  changes?: FieldChange[];
  /** Undefined when the server acted by itself. */
  user?: string;
  items: AuditedItem[];
}

export interface AuditFilter {
  user?: string;
  since?: Millis;
  until?: Millis;
  itemId?: number;
  requestId?: string;
}

/**
 * An audit row's own level is that of its items when it was written. They, or its attribute, may have become hidden
 * since, so they are checked too.
 */
function visibleRows(scope: Scope): Condition {
  const itemIds = sql`(audit.item_id, audit.other_id)`;
  return sql`${visible(scope, "audit")}
    and not exists (select 1 from item where item.id in ${itemIds} and not (${visible(scope, "item")}))
    and not exists (select 1 from tombstone
      where tombstone.item_id in ${itemIds} and tombstone.reason <> 'hidden' and not (${visible(scope, "tombstone")}))
    and not exists (select 1 from attribute
      where attribute.item_id = audit.item_id and attribute.id = audit.other_id and attribute.level > ${scope.clearance})`;
}

const about = (id: number): Condition => sql`audit.item_id = ${id} or audit.other_id = ${id}`;

function narrowing({ user, since, until, itemId, requestId }: AuditFilter): Condition[] {
  const conditions = [
    user !== undefined && sql<SqlBool>`audit.user_name = ${user}`,
    since !== undefined &&
      sql<SqlBool>`audit.stamp >= ${since * 1000} and coalesce(audit.dated_at, ${since}) >= ${since}`,
    until !== undefined && sql<SqlBool>`audit.stamp < ${until * 1000} or audit.dated_at < ${until}`,
    itemId !== undefined && about(itemId),
    requestId !== undefined && sql<SqlBool>`audit.request_id = ${requestId}`,
  ];
  return conditions.filter((condition) => condition !== false);
}

function newestFirst(db: Connection, conditions: Condition[], page: Page): Promise<Paged<Tables["audit"]>> {
  const query = db.selectFrom("audit").where((eb) => eb.and(conditions.map((one) => sql<SqlBool>`(${one})`)));
  return listRows(query.selectAll().orderBy("stamp", "desc"), page);
}

async function auditedItems(scope: Scope, ids: number[]): Promise<Map<number, AuditedItem>> {
  const living = await itemsWithIds(scope, ids);
  const gone = await visibleTombstones(scope)
    .where(unseal(scope).engine.among("item_id", ids))
    .where("reason", "<>", "hidden")
    .select(["item_id as id", "kind", "type", "name"])
    .execute();
  return new Map<number, AuditedItem>([
    ...living.map(({ id, kind, type, name }) => [id, { id, kind, type, name, deleted: false }] as const),
    ...gone.map((item) => [item.id, { ...item, deleted: true }] as const),
  ]);
}

async function entries(scope: CallerScope, conditions: Condition[], page: Page): Promise<Paged<AuditEntry>> {
  const { total, rows } = await newestFirst(unseal(scanning(scope)).db, [visibleRows(scope), ...conditions], page);
  const idsOf = ({ item_id, other_id }: Tables["audit"]) => [item_id, other_id].filter((id) => id !== null);
  const audited = await auditedItems(scanning(scope), [...new Set(rows.flatMap(idsOf))]);
  return {
    total,
    rows: rows.map((row) => ({
      ...row,
      user: row.user_name ? shownName(scope, row.user_name) : undefined,
      items: idsOf(row).flatMap((id) => audited.get(id) ?? []),
    })),
  };
}

export function ownerAudit(scope: CallerScope, filter: AuditFilter, page: Page): Promise<Paged<AuditEntry>> {
  requireRole(scope, "admin");
  // A hidden name must find nothing. It is replaced by a line break, which no user's name holds.
  const user = filter.user === undefined ? undefined : (userNameBehind(scope, filter.user) ?? "\n");
  return entries(scope, narrowing({ ...filter, user }), page);
}

/** Sign-ins, and changes to owners, users and settings. */
export async function instanceAudit(scope: CallerScope, filter: AuditFilter, page: Page): Promise<Paged<AuditEntry>> {
  requireInstanceAdmin(scope);
  const user = filter.user && (scope.directory.accountNamed(filter.user)?.userName ?? filter.user);
  const conditions = [sql<SqlBool>`audit.owner_id = ${INSTANCE}`, ...narrowing({ ...filter, user })];
  const { total, rows } = await newestFirst(unseal(scope).engine.scans, conditions, page);
  return { total, rows: rows.map((row) => ({ ...row, user: row.user_name || undefined, items: [] })) };
}

/**
 * The audit row of a bulk write names no items. An item's own times still lead to two such writes: the one that created
 * it, and the last one that changed it.
 */
function bulkWritesOf({ owner_id, date_added, changed_at }: ItemRow) {
  const inOwner = sql`from audit as bulk where bulk.owner_id = ${owner_id}`;
  return sql`select min(stamp) ${inOwner} and stamp between ${date_added * 1000} and ${date_added * 1000 + 999}
    union all select max(stamp) ${inOwner} and stamp < ${changed_at}`;
}

export async function itemHistory(scope: CallerScope, id: number, page: Page): Promise<Paged<AuditEntry>> {
  const [item] = await itemsWithIds(scope, [id]);
  if (!item) throw notFound(`no item with the id ${id} in ${quote(scope.owner.name)}.`);
  const stamps = sql<SqlBool>`audit.stamp in (select stamp from audit where ${about(id)} 
    union all select write_stamp from history where history.item_id = ${id} union all ${bulkWritesOf(item)})`;
  const { total, rows } = await entries(
    scope,
    [stamps, sql`${about(id)} or (audit.item_id is null and audit.item_count > 0)`],
    page,
  );
  const changes = await changesIn(
    scope,
    item,
    rows.map(({ stamp }) => stamp),
  );
  return { total, rows: rows.map((row) => ({ ...row, changes: changes.get(row.stamp) })) };
}
