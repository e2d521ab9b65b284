// Copies whole tables out of either engine and into either engine. It learns the columns from the database itself.
import { sql } from "kysely";
import type { Column, Connection, Engine } from "./engine.ts";
import { tablesCreatedUpTo } from "./migrate.ts";
import type { Tables } from "./tables.ts";

export type Cell = string | number | null;

/** Some rows of a table, in the order of its primary key. Bytes are in base64. */
export interface TablePage {
  table: string;
  columns: string[];
  rows: Cell[][];
}

const [PAGE_ROWS, PAGE_BYTES] = [4000, 2 * 1024 * 1024];

const names = (columns: readonly string[]) => sql.join(columns.map((column) => sql.id(column)));

/** How many of the rows fit into a page. A page always takes at least one row. */
function fitting(sizes: readonly { size: number }[]): number {
  let bytes = 0;
  const count = sizes.findIndex(({ size }, index) => {
    bytes += size;
    return index > 0 && bytes > PAGE_BYTES;
  });
  return count < 0 ? sizes.length : count;
}

async function* pagesOf(db: Connection, table: string, columns: readonly Column[]): AsyncGenerator<TablePage> {
  const all = columns.map(({ name }) => name);
  const key = columns
    .filter(({ keyPosition }) => keyPosition > 0)
    .sort((one, other) => one.keyPosition - other.keyPosition)
    .map(({ name }) => name);
  if (key.length === 0) throw new Error(`The table ${table} has no primary key.`);
  const lengths = columns
    .filter(({ holds }) => holds !== "number")
    .map(({ name }) => sql`coalesce(octet_length(${sql.id(name)}), 0)`);

  for (let where = sql``; ; ) {
    const rest = sql`from ${sql.id(table)} ${where} order by ${names(key)}`;
    // A row may be a few bytes or many megabytes, so the sizes are read first.
    const sizes = sql<{ size: number }>`select ${sql.join(lengths, sql` + `)} as size ${rest} limit ${PAGE_ROWS}`;
    const limit = lengths.length > 0 ? fitting((await sizes.execute(db)).rows) : PAGE_ROWS;
    const { rows } = await sql<Record<string, Cell | Buffer>>`select ${names(all)} ${rest} limit ${limit}`.execute(db);
    const last = rows.at(-1);
    if (!last) return;
    const toCell = (value?: Cell | Buffer) => (Buffer.isBuffer(value) ? value.toString("base64") : (value ?? null));
    yield { table, columns: all, rows: rows.map((row) => all.map((name) => toCell(row[name]))) };
    where = sql`where (${names(key)}) > (${sql.join(key.map((name) => last[name]))})`;
  }
}

/** Every row of a database with that schema, in an order in which it can be inserted. Call it inside a snapshot. */
export async function* dumpTables(engine: Engine, db: Connection, version: number): AsyncGenerator<TablePage> {
  for (const table of tablesCreatedUpTo(version)) {
    const columns = await engine.columnsOf(db, table);
    // A later migration may have dropped it.
    if (columns.length > 0) yield* pagesOf(db, table, columns);
  }
}

async function insertPage(engine: Engine, db: Connection, page: TablePage, known: readonly Column[]): Promise<void> {
  const { table, columns, rows } = page;
  const kinds = columns.map((name) => known.find((column) => column.name === name)?.holds);
  if (kinds.includes(undefined)) throw new Error(`The backup's table ${table} does not fit this release's schema.`);
  const into = sql`insert into ${sql.id(table)} (${names(columns)})`;
  if (!kinds.includes("bytes")) {
    await sql`${into} ${engine.rowSet(table as keyof Tables, columns, JSON.stringify(rows))}`.execute(db);
    return;
  }
  for (const row of rows) {
    const values = row.map((cell, index) =>
      kinds[index] === "bytes" && typeof cell === "string" ? Buffer.from(cell, "base64") : cell,
    );
    await sql`${into} values (${sql.join(values)})`.execute(db);
  }
}

/** Inserts what `dumpTables` gave into empty tables of the same schema. */
export async function loadTables(engine: Engine, db: Connection, pages: AsyncIterable<TablePage>): Promise<void> {
  let current: { table: string; columns: Column[] } | undefined;
  for await (const page of pages) {
    const { table } = page;
    if (current?.table !== table) {
      if (current) await engine.analyze(db, current.table);
      current = { table, columns: await engine.columnsOf(db, table) };
    }
    await insertPage(engine, db, page, current.columns);
  }
  if (current) await engine.analyze(db, current.table);
}
