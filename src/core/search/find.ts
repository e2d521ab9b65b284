// Finds and orders the items that hold some words, in any number of owners at once.
import { type SqlBool, sql } from "kysely";
import type { TextMatch } from "../../db/full-text.ts";
import { groupBy, type Page } from "../../values/items.ts";
import type { Millis } from "../../values/time.ts";
import type { Phrase } from "../../values/words/query.ts";
import { type Condition, itemsWithIds, type VisibleItem, visible } from "../access/read-gate.ts";
import { inSnapshot, onConnection, type Scope, scanning } from "../access/scope.ts";
import { unseal } from "../storage/database.ts";
import { type Evidence, evidenceOf } from "./evidence.ts";
import { matchOf, rankingTests, wholeNameMatch } from "./keys.ts";

export type Scopes = readonly [Scope, ...Scope[]];

export interface SearchFilter {
  types?: readonly string[];
  /** When the item was added. */
  since?: Millis;
  until?: Millis;
}

/** The read gate's rule for entries. Only indicators can be private, and they have no entries. */
function readableEntries(scopes: Scopes): Condition {
  const { engine } = unseal(scopes[0]);
  const alternatives = [...groupBy(scopes, ({ clearance }) => clearance)].map(([clearance, alike]) => {
    const owners = engine.among(
      "owner_id",
      alike.map(({ owner }) => owner.id),
    );
    return sql`(${owners} and lowest_clearance <= ${clearance} and highest_clearance >= ${clearance})`;
  });
  return sql`(${sql.join(alternatives, sql` or `)})`;
}

function finder(scopes: Scopes, { types, since, until }: SearchFilter) {
  const { engine, db } = unseal(scopes[0]);
  const conditions = [
    readableEntries(scopes),
    types && engine.among("type", types),
    since !== undefined && sql`date_added >= ${since}`,
    until !== undefined && sql`date_added <= ${until}`,
  ].filter(Boolean);
  return (match: TextMatch) => engine.fullText.find(db, match, sql<SqlBool>`${sql.join(conditions, sql` and `)}`);
}

/**
 * The first `count` of the ids. Those that pass a test come before those that fail it, and the next test orders each
 * side. A test is run only if that order matters for the page.
 */
async function best(ids: number[], count: number, tests: (() => Promise<Set<number>>)[]): Promise<number[]> {
  const [test, ...lesser] = tests;
  if (count <= 0) return [];
  if (!test || ids.length <= 1) return ids.slice(0, count);
  const passing = await test();
  const better = await best(
    ids.filter((id) => passing.has(id)),
    count,
    lesser,
  );
  const others = ids.filter((id) => !passing.has(id));
  return [...better, ...(await best(others, count - better.length, lesser))];
}

function once<T>(work: () => Promise<T>): () => Promise<T> {
  let result: Promise<T> | undefined;
  return () => {
    result ??= work();
    return result;
  };
}

const newestFirst = (ids: readonly number[]) =>
  Array.from(Float64Array.from(ids).sort().reverse()).filter((id, index, all) => id !== all[index - 1]);

export interface Found {
  item: VisibleItem;
  scope: Scope;
}

/** The items with these ids, in that order, each through the gate of its owner. */
async function throughGates(scopes: Scopes, ids: readonly number[]): Promise<Found[]> {
  const { engine, db } = unseal(scopes[0]);
  const owned = await db.selectFrom("item").select(["id", "owner_id"]).where(engine.among("id", ids)).execute();
  const byOwner = groupBy(owned, ({ owner_id }) => owner_id);
  const found = new Map<number, Found>();
  for (const scope of scopes) {
    const own = byOwner.get(scope.owner.id)?.map(({ id }) => id) ?? [];
    for (const item of await itemsWithIds(scope, own)) found.set(item.id, { item, scope });
  }
  return ids.flatMap((id) => found.get(id) ?? []);
}

const inOneSnapshot = <T>([first, ...others]: Scopes, work: (scopes: Scopes) => Promise<T>) =>
  inSnapshot(first, async (scope) => {
    const { engine, db } = unseal(scope);
    await engine.fullText.prepare(db);
    return work([scope, ...others.map((other) => onConnection(other, db))]);
  });

export type Hit = Found & Evidence;

/** A page of the items that have all the phrases, with the best first, and the newest first among equals. */
export async function searchItems(
  readable: Scopes,
  phrases: readonly Phrase[],
  filter: SearchFilter,
  { start, limit }: Page,
): Promise<{ total: number; rows: Hit[] }> {
  if (phrases.length === 0) return { total: 0, rows: [] };
  return inOneSnapshot(readable, async (scopes) => {
    const find = finder(scopes, filter);
    const named = await find(wholeNameMatch(phrases.flatMap(({ terms }) => terms)));
    const ids = newestFirst([...named, ...(await find(matchOf(phrases)))]);
    const tests = rankingTests(phrases, ids.length).map((match) => once(async () => new Set(await find(match))));
    const page = (await best(ids, limit === 0 ? 0 : start + limit, [async () => new Set(named), ...tests])).slice(
      start,
    );
    return { total: ids.length, rows: await evidenceOf(await throughGates(scopes, page), phrases) };
  });
}

/** Every item of one owner that has all the phrases. */
export const idsWithWords = (scope: Scope, phrases: readonly Phrase[]): Promise<number[]> =>
  inOneSnapshot([scope], async (scopes) => newestFirst(await finder(scopes, {})(matchOf(phrases))));

/** How many items that the reader can see wait to be indexed, leaving out files that have waited since `filesSince`. */
export async function countDue(scope: Scope, filesSince = 0): Promise<number> {
  const { rows } = await sql<{ count: number }>`select count(*) as count from search_due
    where owner_id = ${scope.owner.id} and (needs_file = 0 or changed_at >= ${filesSince})
      and (select 1 from item where item.id = item_id and ${visible(scope, "item")}) is not null`.execute(
    unseal(scanning(scope)).db,
  );
  return rows[0]?.count ?? 0;
}
