// Set-based writes: any number of rows travels as one JSON parameter, in one statement.
import { type RawBuilder, sql } from "kysely";
import type { Connection, Engine } from "./engine.ts";
import type { Tables } from "./tables.ts";

export interface Writer {
  engine: Engine;
  db: Connection;
}

type Row = Record<string, unknown>;

const names = (columns: readonly string[]) => sql.join(columns.map((column) => sql.id(column)));

/** Rows nearly always have their keys in one order, and reading them in that order is several times quicker. */
function cellsOf(row: Row, columns: readonly string[]): unknown[] {
  const cells: unknown[] = [];
  for (const key in row) {
    if (key !== columns[cells.length]) return columns.map((column) => row[column]);
    cells.push(row[key]);
  }
  return cells;
}

/** Columns that are the same in every row are bound once, which more than halves the JSON of a chunk. */
function pack(engine: Engine, table: keyof Tables, objects: readonly object[], keys: readonly string[] = []) {
  const rows = objects as readonly Row[];
  const first = rows[0] ?? {};
  const columns = Object.keys(first);
  const isVarying = columns.map((column) => keys.includes(column));
  const [firstCells = [], ...others] = rows.map((row) => cellsOf(row, columns));
  for (const cells of others) {
    for (let index = 0; index < cells.length; index++) isVarying[index] ||= cells[index] !== firstCells[index];
  }
  const varying = columns.filter((_, index) => isVarying[index]);
  const json = JSON.stringify([firstCells, ...others].map((cells) => cells.filter((_, index) => isVarying[index])));
  return {
    columns,
    incoming: varying.length > 0 ? sql`(${engine.rowSet(table, varying, json)}) as incoming` : undefined,
    value: (column: string): RawBuilder<unknown> =>
      varying.includes(column) ? sql.id("incoming", column) : sql.val(first[column] ?? null),
  };
}

/** `onConflict` follows the words "on conflict": "nothing" skips the rows whose key is taken. */
export async function insertRows<T extends keyof Tables>(
  { engine, db }: Writer,
  table: T,
  rows: readonly Tables[T][],
  onConflict?: "nothing" | RawBuilder<unknown>,
): Promise<void> {
  if (rows.length === 0) return;
  const { columns, incoming, value } = pack(engine, table, rows);
  const values = sql.join(columns.map(value));
  // Without a "where", SQLite reads "on conflict" as part of a join.
  const source = incoming ? sql`select ${values} from ${incoming} where true` : sql`values (${values})`;
  const conflict = onConflict ? sql`on conflict ${onConflict === "nothing" ? sql`do nothing` : onConflict}` : sql``;
  await sql`insert into ${sql.id(table)} (${names(columns)}) ${source} ${conflict}`.execute(db);
}

/** Every row must have the same columns: `keys` find the stored row, and the others are set. */
export async function updateRows<T extends keyof Tables>(
  { engine, db }: Writer,
  table: T,
  keys: readonly (keyof Tables[T] & string)[],
  rows: readonly Partial<Tables[T]>[],
): Promise<void> {
  if (rows.length === 0) return;
  const keyNames: readonly string[] = keys;
  const { columns, incoming, value } = pack(engine, table, rows, keys);
  const changes = columns
    .filter((name) => !keyNames.includes(name))
    .map((name) => sql`${sql.id(name)} = ${value(name)}`);
  const matches = keys.map((key) => sql`${sql.id(table, key)} = ${value(key)}`);
  const where = sql.join(matches, sql` and `);
  await sql`update ${sql.id(table)} set ${sql.join(changes)} from ${incoming} where ${where}`.execute(db);
}

/** Deletes the rows that match one of `rows` in all of its columns. */
export async function deleteRows<T extends keyof Tables>(
  { engine, db }: Writer,
  table: T,
  rows: readonly Partial<Tables[T]>[],
): Promise<void> {
  if (rows.length === 0) return;
  const columns = Object.keys(rows[0] ?? {});
  const { incoming } = pack(engine, table, rows, columns);
  await sql`delete from ${sql.id(table)} where (${names(columns)}) in (select * from ${incoming})`.execute(db);
}

export async function newId({ engine, db }: Writer): Promise<number> {
  const [id] = await engine.newIds(db, 1);
  if (id === undefined) throw new Error("The id sequence gave nothing.");
  return id;
}
