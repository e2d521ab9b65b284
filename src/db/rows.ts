// Writes many rows in one statement, by sending them all as one JSON parameter.
import { type RawBuilder, sql } from "kysely";
import type { Connection, Engine } from "./engine.ts";
import type { Tables } from "./tables.ts";

export interface Writer {
  engine: Engine;
  db: Connection;
}

type Row = Record<string, unknown>;

const names = (columns: readonly string[]) => sql.join(columns.map((column) => sql.id(column)));

/** Those of the columns in which some row differs from the first. */
function varyingColumns(rows: readonly Row[], columns: readonly string[]): Set<string> {
  const first = rows[0] ?? {};
  const [all, firstCells] = [Object.keys(first), Object.values(first)];
  if (columns.length < all.length)
    return new Set(columns.filter((column) => rows.some((row) => row[column] !== first[column])));
  const isVarying = all.map(() => false);
  for (const row of rows) {
    // Rows nearly always have their keys in one order, and reading them in that order is several times quicker.
    let next = 0;
    for (const key in row) {
      const index = key === all[next] ? next : all.indexOf(key);
      if (row[key] !== firstCells[index]) isVarying[index] = true;
      next++;
    }
  }
  return new Set(all.filter((_, index) => isVarying[index]));
}

/**
 * All rows must have the same columns. A column with the same value in every row is sent once, which more than halves
 * the JSON.
 */
function pack(
  engine: Engine,
  table: keyof Tables,
  objects: readonly object[],
  keys: readonly string[] = [],
  columns: readonly string[] = Object.keys(objects[0] ?? {}),
) {
  const rows = objects as readonly Row[];
  const first = rows[0] ?? {};
  const differing = varyingColumns(rows, columns);
  const varying = columns.filter((column) => differing.has(column) || keys.includes(column));
  const json = JSON.stringify(rows.map((row) => varying.map((column) => row[column])));
  return {
    columns,
    incoming: varying.length > 0 ? sql`(${engine.rowSet(table, varying, json)}) as incoming` : undefined,
    value: (column: string): RawBuilder<unknown> =>
      varying.includes(column) ? sql.id("incoming", column) : sql.val(first[column] ?? null),
  };
}

/** Undefined when there are no rows, and so nothing to do. */
export type Statement = RawBuilder<unknown> | undefined;

type OnConflict = "nothing" | RawBuilder<unknown>;

/** `onConflict` follows the words "on conflict": "nothing" skips the rows whose key is taken. */
export function insertion<T extends keyof Tables>(
  engine: Engine,
  table: T,
  rows: readonly Tables[T][],
  onConflict?: OnConflict,
): Statement {
  if (rows.length === 0) return undefined;
  const { columns, incoming, value } = pack(engine, table, rows);
  const values = sql.join(columns.map(value));
  // Without a "where", SQLite reads "on conflict" as part of a join.
  const source = incoming ? sql`select ${values} from ${incoming} where true` : sql`values (${values})`;
  const conflict = onConflict ? sql`on conflict ${onConflict === "nothing" ? sql`do nothing` : onConflict}` : sql``;
  return sql`insert into ${sql.id(table)} (${names(columns)}) ${source} ${conflict}`;
}

/** Every row must have the same columns: `keys` find the stored row, and the others are set, or only `changed`. */
export function update<T extends keyof Tables>(
  engine: Engine,
  table: T,
  keys: readonly (keyof Tables[T] & string)[],
  rows: readonly Partial<Tables[T]>[],
  changed?: Iterable<string>,
): Statement {
  if (rows.length === 0) return undefined;
  const keyNames: readonly string[] = keys;
  const { columns, incoming, value } = pack(engine, table, rows, keys, changed && [...new Set([...keys, ...changed])]);
  const changes = columns
    .filter((name) => !keyNames.includes(name))
    .map((name) => sql`${sql.id(name)} = ${value(name)}`);
  const matches = keys.map((key) => sql`${sql.id(table, key)} = ${value(key)}`);
  return sql`update ${sql.id(table)} set ${sql.join(changes)} from ${incoming} where ${sql.join(matches, sql` and `)}`;
}

/** Adds the columns in which the rows differ to `changed`, and tells whether there was one. */
export function noteDifferences<R extends object>(row: R, old: R, changed: Set<string>): boolean {
  let differs = false;
  for (const column in row) {
    if (row[column] === old[column]) continue;
    changed.add(column);
    differs = true;
  }
  return differs;
}

/** Deletes the rows that match one of `rows` in all of its columns. */
export function deletion<T extends keyof Tables>(
  engine: Engine,
  table: T,
  rows: readonly Partial<Tables[T]>[],
): Statement {
  if (rows.length === 0) return undefined;
  const columns = Object.keys(rows[0] ?? {});
  const { incoming } = pack(engine, table, rows, columns);
  return sql`delete from ${sql.id(table)} where (${names(columns)}) in (select * from ${incoming})`;
}

/** It may resolve before the statement has run. A failure then comes from the transaction's next query, or its commit. */
export async function send({ engine, db }: Writer, statement: Statement): Promise<void> {
  if (statement) await engine.send(db, statement);
}

export const insertRows = <T extends keyof Tables>(
  writer: Writer,
  table: T,
  rows: readonly Tables[T][],
  onConflict?: OnConflict,
) => send(writer, insertion(writer.engine, table, rows, onConflict));

export const updateRows = <T extends keyof Tables>(
  writer: Writer,
  table: T,
  keys: readonly (keyof Tables[T] & string)[],
  rows: readonly Partial<Tables[T]>[],
  changed?: Iterable<string>,
) => send(writer, update(writer.engine, table, keys, rows, changed));

export const deleteRows = <T extends keyof Tables>(writer: Writer, table: T, rows: readonly Partial<Tables[T]>[]) =>
  send(writer, deletion(writer.engine, table, rows));

/** As `Promise.all`, but it waits for every query even if one fails, so that none outlives its transaction. */
export async function together<T extends readonly unknown[] | []>(queries: T) {
  await Promise.allSettled(queries);
  return Promise.all(queries);
}

export async function newId({ engine, db }: Writer): Promise<number> {
  const [id] = await engine.newIds(db, 1);
  if (id === undefined) throw new Error("The id sequence gave nothing.");
  return id;
}
