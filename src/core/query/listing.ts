// Lists of items, with their totals. Every list is ordered by id, so pages neither skip nor repeat.

import { type SelectQueryBuilder, type SqlBool, sql } from "kysely";
import { manyRows } from "../../db/many-rows.ts";
import type { ItemRow, Tables } from "../../db/tables.ts";
import { type ItemKind, type Page, type Paged, slicesOf } from "../../values/items.ts";
import {
  type Condition,
  itemsWithIds,
  type ThroughGate,
  type Visible,
  type VisibleItem,
  visibleCounters,
  visibleItems,
} from "../access/read-gate.ts";
import { type Scope, scanning } from "../access/scope.ts";
import { unseal } from "../storage/database.ts";
import { bookmarksOf } from "./bookmarks.ts";

export interface Selection {
  kind: ItemKind;
  type?: string;
  /** Left out, both active and inactive items are selected. */
  active?: boolean;
  conditions?: readonly Condition[];
}

export interface Listing extends Page {
  newestFirst?: boolean;
}

function narrowed({ kind, type, active, conditions = [] }: Selection, table: "item" | "counter"): Condition {
  const terms = [sql`${sql.id(table, "kind")} = ${kind}`];
  if (type !== undefined) terms.push(sql`${sql.id(table, "type")} = ${type}`);
  if (active !== undefined) terms.push(sql`${sql.id(table, "active")} = ${active ? 1 : 0}`);
  return sql<SqlBool>`${sql.join([...terms, ...conditions.map((condition) => sql`(${condition})`)], sql` and `)}`;
}

export const selectedItems = (scope: Scope, selection: Selection) =>
  visibleItems(scope).where(narrowed(selection, "item"));

export async function countItems(scope: Scope, selection: Selection): Promise<number> {
  const { total } = selection.conditions?.length
    ? await selectedItems(scanning(scope), selection)
        .select(sql<number>`count(*)`.as("total"))
        .executeTakeFirstOrThrow()
    : await visibleCounters(scope)
        .where(narrowed(selection, "counter"))
        .select(sql<number>`coalesce(sum(total), 0)`.as("total"))
        .executeTakeFirstOrThrow();
  return total;
}

export async function highestLevel(scope: Scope, selection: Selection): Promise<number> {
  const query = selectedItems(scanning(scope), selection).select(sql<number>`coalesce(max(item.level), 0)`.as("level"));
  return (await query.executeTakeFirstOrThrow()).level;
}

type ItemQuery<Row = ThroughGate> = SelectQueryBuilder<Tables, "item", Row>;

/** One page of items, with the columns that `select` adds. */
export async function listColumns<Row extends { id: number }>(
  scope: Scope,
  selection: Selection,
  listing: Listing,
  select: (query: ItemQuery) => ItemQuery<Row>,
): Promise<Paged<Row>> {
  const { start, limit, newestFirst } = listing;
  const order = newestFirst ? "desc" : "asc";
  const all = selectedItems(scanning(scope), selection).orderBy("item.id", order);
  const bookmarks = await bookmarksOf(scope, all);
  const previous = bookmarks.before(start);
  let page = all.limit(limit);
  if (previous !== undefined) page = page.where("item.id", newestFirst ? "<" : ">", previous);
  else if (start > 0) {
    // The skipping happens in an index, and only the page's own rows are read.
    const ids = page.select("item.id").offset(start).$castTo<{ id: number }>();
    page = unseal(scanning(scope))
      .db.selectFrom("item")
      .where("item.id", "in", ids)
      .orderBy("item.id", order)
      .$castTo<ThroughGate>();
  }
  const rows = (await select(page).$call(manyRows).execute()) as Row[];
  const last = rows[limit - 1];
  if (last) bookmarks.mark(start + limit, last.id);
  return withTotal(rows, listing, () => countItems(scope, selection));
}

/** Adds the total to a page. Only a first page has one, and only a full one needs counting. */
export async function withTotal<T>(rows: T[], { start, limit }: Page, count: () => Promise<number>): Promise<Paged<T>> {
  if (start > 0) return { rows };
  return { total: rows.length < limit ? rows.length : await count(), rows };
}

export const listItems = (scope: Scope, selection: Selection, listing: Listing): Promise<Paged<VisibleItem>> =>
  listColumns(scope, selection, listing, (query) => query.selectAll());

/** Every row of a query over items, a chunk at a time. The items may be changed or deleted between chunks. */
export async function* inChunks<Row extends { id: number }>(
  query: ItemQuery<Row>,
  size: number,
): AsyncGenerator<Row[]> {
  for (let after = 0; ; ) {
    const rows = (await query
      .where("item.id", ">", after)
      .orderBy("item.id")
      .limit(size)
      .$call(manyRows)
      .execute()) as Row[];
    if (rows.length > 0) yield rows;
    if (rows.length < size) return;
    after = rows.at(-1)?.id ?? after;
  }
}

/** A condition may collect a million ids each time that it runs, so each run fetches the ids for many chunks. */
const IDS_AT_ONCE = 100_000;

/** Every selected item with the columns that `select` adds, a chunk at a time. */
async function* chunksOf<Row extends { id: number }>(
  scope: Scope,
  selection: Selection,
  select: (query: ItemQuery) => ItemQuery<Row>,
  size = 2500,
): AsyncGenerator<Row[]> {
  const reader = scanning(scope);
  for await (const found of inChunks(selectedItems(reader, selection).select("item.id"), IDS_AT_ONCE)) {
    for (const slice of slicesOf(found, size)) {
      const ids = slice.map(({ id }) => id);
      yield (await select(visibleItems(reader).where(unseal(scope).engine.among("item.id", ids)))
        .orderBy("item.id")
        .$call(manyRows)
        .execute()) as Row[];
    }
  }
}

export const itemChunks = (scope: Scope, selection: Selection, size?: number): AsyncGenerator<VisibleItem[]> =>
  chunksOf(scope, selection, (query) => query.selectAll(), size);

type Columns<K extends keyof ItemRow> = Visible<Pick<ItemRow, K | "id">>;
const selecting = <K extends keyof ItemRow>(query: ItemQuery, columns: readonly K[]) =>
  query
    .select(["item.id", ...(columns as readonly (keyof ItemRow)[]).filter((name) => name !== "id")])
    .$castTo<Columns<K>>();

/** Some columns of every selected item, a chunk at a time. */
export const columnChunks = <K extends keyof ItemRow>(scope: Scope, selection: Selection, columns: readonly K[]) =>
  chunksOf(scope, selection, (query) => selecting(query, columns));

/** Like `columnChunks`, but with one query for each chunk. Use it when the conditions are cheap to run again. */
export const walkColumns = <K extends keyof ItemRow>(
  scope: Scope,
  selection: Selection,
  columns: readonly K[],
  size: number,
) => inChunks(selecting(selectedItems(scanning(scope), selection), columns), size);

/** One page of any ordered query, with its total. */
export async function listRows<DB, T extends keyof DB, Row>(
  query: SelectQueryBuilder<DB, T, Row>,
  page: Page,
): Promise<Paged<Row>> {
  const counting = query
    .clearSelect()
    .clearOrderBy()
    .select(sql<number>`count(*)`.as("total"))
    .$castTo<{ total: number }>();
  const rows = await query.limit(page.limit).offset(page.start).execute();
  return withTotal(rows as Row[], page, async () => (await counting.executeTakeFirstOrThrow()).total);
}

/** The visible items of any kind that carry a tag or label, a chunk at a time. */
export async function* carriersOf(scope: Scope, what: "tag" | "label", id: number): AsyncGenerator<VisibleItem[]> {
  for (let after: number | undefined = 0; after !== undefined; ) {
    const { rows }: { rows: { item_id: number }[] } = await sql<{
      item_id: number;
    }>`select item_id from ${sql.id(`item_${what}`)}
      where ${sql.id(`${what}_id`)} = ${id} and item_id > ${after} order by item_id limit 2500`.execute(
      unseal(scope).db,
    );
    const items = await itemsWithIds(
      scope,
      rows.map(({ item_id }) => item_id),
    );
    if (items.length > 0) yield items;
    after = rows.at(-1)?.item_id;
  }
}
