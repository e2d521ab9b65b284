// Reads the audit trail, which the write gate writes.

import { type SqlBool, sql } from "kysely";
import { INSTANCE, type ItemRow, type Tables } from "../../db/tables.ts";
import { notFound } from "../../values/errors.ts";
import type { Page, Paged } from "../../values/items.ts";
import type { Change } from "../../values/terms/changes.ts";
import { quote } from "../../values/text.ts";
import type { Millis } from "../../values/time.ts";
import { shownName, userNameBehind } from "../access/anonymity.ts";
import { type Condition, itemsWithIds, type VisibleItem, visible, visibleTombstones } from "../access/read-gate.ts";
import { type CallerScope, requireInstanceAdmin, requireRole, type Scope, scanning } from "../access/scope.ts";
import { unseal } from "../storage/database.ts";
import { mayHoldAll, searchEntries, wordsIn } from "./audit-search.ts";
import { changesIn } from "./item-history.ts";
import { listRows } from "./listing.ts";

export interface AuditedItem extends Pick<ItemRow, "id" | "kind" | "type" | "name"> {
  deleted: boolean;
}

export interface AuditEntry
  extends Pick<Tables["audit"], "stamp" | "dated_at" | "action" | "detail" | "item_count" | "request_id"> {
  changes?: Change[];
  /** Undefined when the server acted by itself. */
  user?: string;
  items: AuditedItem[];
}

export interface AuditFilter {
  words?: string;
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

/** A removed user's name can no longer be looked up, so it is compared in any letter case that both engines know. */
const byUser = (name: string): Condition => sql`lower(audit.user_name) = lower(cast(${name} as text))`;

function narrowing({ user, since, until, requestId }: AuditFilter): Condition[] {
  const conditions = [
    user !== undefined && byUser(user),
    since !== undefined &&
      sql<SqlBool>`audit.stamp >= ${since * 1000} and coalesce(audit.dated_at, ${since}) >= ${since}`,
    until !== undefined && sql<SqlBool>`audit.stamp < ${until * 1000} or audit.dated_at < ${until}`,
    requestId !== undefined && sql<SqlBool>`audit.request_id = ${requestId}`,
  ];
  return conditions.filter((condition) => condition !== false);
}

type Row = Tables["audit"];

/** One page of the rows that meet the conditions and hold the words, as `show` turns them into entries. */
async function newestFirst(
  scope: Scope,
  conditions: Condition[],
  words: ReturnType<typeof wordsIn>,
  page: Page,
  show: (rows: Row[]) => Promise<AuditEntry[]> | AuditEntry[],
): Promise<Paged<AuditEntry>> {
  const query = unseal(scanning(scope))
    .db.selectFrom("audit")
    .where((eb) => eb.and(conditions.map((one) => sql<SqlBool>`(${one})`)))
    .selectAll()
    .orderBy("stamp", "desc");
  if (words.length > 0) {
    return searchEntries(words, page, async (before, limit) =>
      show(await query.where("stamp", "<", before).limit(limit).execute()),
    );
  }
  const { total, rows } = await listRows(query, page);
  return { total, rows: await show(rows) };
}

const idsIn = ({ item_id, other_id }: Row) => [item_id, other_id].filter((id) => id !== null);

/** An owner's rows as entries. With `subject`, an entry has the changes to that item even if the write named none. */
async function ownersEntries(scope: CallerScope, rows: Row[], subject?: VisibleItem): Promise<AuditEntry[]> {
  const reader = scanning(scope);
  const ids = [...new Set([...rows.flatMap(idsIn), ...(subject ? [subject.id] : [])])];
  const living = await itemsWithIds(reader, ids);
  const gone = await visibleTombstones(reader)
    .where(unseal(scope).engine.among("item_id", ids))
    .where("reason", "<>", "hidden")
    .select(["item_id as id", "kind", "type", "name"])
    .execute();
  const audited = new Map<number, AuditedItem>([
    ...living.map(({ id, kind, type, name }) => [id, { id, kind, type, name, deleted: false }] as const),
    ...gone.map((item) => [item.id, { ...item, deleted: true }] as const),
  ]);
  const stamps = rows.map(({ stamp }) => stamp);
  const changesTo = await changesIn(scope, living, stamps);
  return rows.map((row) => {
    const items = idsIn(row).flatMap((id) => audited.get(id) ?? []);
    const isAsset = ({ kind }: AuditedItem) => kind.endsWith("Asset");
    const changed = subject ? [subject, ...items.filter((one) => one.id !== subject.id && isAsset(one))] : items;
    const lists = changed.map(({ id, name }) => {
      const isTheOnlyItem = id === subject?.id || (!subject && items.length === 1);
      return changesTo(id, row.stamp)?.map((change) => (isTheOnlyItem ? change : { ...change, of: name }));
    });
    const all = [ownChanges(row), ...lists].filter((list) => list !== undefined);
    const user = row.user_name ? shownName(scope, row.user_name) : undefined;
    return { ...row, user, items, changes: all.length > 0 ? all.flat() : undefined };
  });
}

const ownChanges = ({ changes }: Row): Change[] | undefined => (changes ? JSON.parse(changes) : undefined);

/**
 * The audit row of a bulk write names no items. An item's own times still lead to two such writes: the one that created
 * it, and the last one that changed it.
 */
function bulkWritesOf({ owner_id, date_added, changed_at }: ItemRow) {
  const inOwner = sql`from audit as bulk where bulk.owner_id = ${owner_id}`;
  return sql`select min(stamp) ${inOwner} and stamp between ${date_added * 1000} and ${date_added * 1000 + 999}
    union all select max(stamp) ${inOwner} and stamp < ${changed_at}`;
}

/** The writes that name the item, and the bulk writes that changed it. */
const writesTo = (item: ItemRow): Condition[] => [
  sql`audit.stamp in (select stamp from audit where ${about(item.id)}
    union all select write_stamp from history where history.item_id = ${item.id} union all ${bulkWritesOf(item)})`,
  sql`${about(item.id)} or (audit.item_id is null and audit.item_count > 0)`,
];

function ownersTrail(scope: CallerScope, filter: AuditFilter, page: Page, item?: VisibleItem) {
  // A hidden name must find nothing. It is replaced by a line break, which no user's name holds.
  const user = filter.user === undefined ? undefined : (userNameBehind(scope, filter.user) ?? "\n");
  const words = wordsIn(filter.words);
  const conditions = [visibleRows(scope), ...narrowing({ ...filter, user })];
  if (item) conditions.push(...writesTo(item));
  else conditions.push(...mayHoldAll(scope, words), ...(filter.itemId === undefined ? [] : [about(filter.itemId)]));
  return newestFirst(scope, conditions, words, page, (rows) => ownersEntries(scope, rows, item));
}

export async function ownerAudit(scope: CallerScope, filter: AuditFilter, page: Page): Promise<Paged<AuditEntry>> {
  requireRole(scope, "admin");
  const [item] = await itemsWithIds(scope, filter.itemId === undefined ? [] : [filter.itemId]);
  return ownersTrail(scope, filter, page, item);
}

export async function itemHistory(scope: CallerScope, id: number, filter: AuditFilter, page: Page) {
  const [item] = await itemsWithIds(scope, [id]);
  if (!item) throw notFound(`no item with the id ${id} in ${quote(scope.owner.name)}.`);
  return ownersTrail(scope, filter, page, item);
}

/** Sign-ins, and changes to owners, users and settings. */
export function instanceAudit(scope: CallerScope, filter: AuditFilter, page: Page): Promise<Paged<AuditEntry>> {
  requireInstanceAdmin(scope);
  const user = filter.user && (scope.directory.accountNamed(filter.user)?.userName ?? filter.user);
  const words = wordsIn(filter.words);
  const conditions = [
    sql<SqlBool>`audit.owner_id = ${INSTANCE}`,
    ...narrowing({ ...filter, user }),
    ...mayHoldAll(scope, words),
    ...(filter.itemId === undefined ? [] : [about(filter.itemId)]),
  ];
  return newestFirst(scope, conditions, words, page, (rows) =>
    rows.map((row) => ({ ...row, user: row.user_name || undefined, items: [], changes: ownChanges(row) })),
  );
}
