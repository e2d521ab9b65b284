import { sql } from "kysely";
import { messageOf } from "../../values/errors.ts";
import type { Column, Connection, Engine, EngineOptions } from "../engine.ts";
import { applyMigrations } from "../migrate.ts";
import { postgresFullText } from "./full-text.ts";
import { openPools, type Pools } from "./pools.ts";

const MIGRATION_LOCK = 0x746b6d67;
const OLDEST_SERVER = 150000;

/** Text is compared byte by byte, as SQLite does, so that order and ranges agree. */
const translate = (statement: string) =>
  statement
    .replace(/(?<=\w )integer\b/g, "bigint")
    .replace(/(?<=\w )real\b/g, "double precision")
    .replace(/(?<=\w )text\b/g, 'text collate "C"')
    .replace(/(?<=\w )blob(?= not null)/g, "bytea")
    .replace("without rowid", "");

async function checkServer(db: Connection): Promise<void> {
  const { rows } = await sql<{ version: string; encoding: string }>`
    select current_setting('server_version_num') as version, current_setting('server_encoding') as encoding`.execute(
    db,
  );
  if (Number(rows[0]?.version) < OLDEST_SERVER) throw new Error("it must be version 15 or later");
  if (!["UTF8", "SQL_ASCII"].includes(rows[0]?.encoding ?? "")) throw new Error("its encoding must be UTF8");
}

/** By "table.column". */
async function readColumnTypes(db: Connection): Promise<Map<string, string>> {
  const columns = await sql<{ name: string; type: string }>`
    select table_name || '.' || column_name as name, data_type as type
    from information_schema.columns where table_schema = current_schema()`.execute(db);
  return new Map(columns.rows.map(({ name, type }) => [name, type]));
}

async function columnsOf(db: Connection, table: string): Promise<Column[]> {
  const { rows } = await sql<Column>`
    select attname as name, coalesce(array_position(conkey, attnum), 0) as "keyPosition",
      case atttypid when 'text'::regtype then 'text' when 'bytea'::regtype then 'bytes' else 'number' end as holds
    from pg_attribute left join pg_constraint on conrelid = attrelid and contype = 'p'
    where attrelid = to_regclass(quote_ident(current_schema()) || '.' || quote_ident(${table}))
      and attnum > 0 and not attisdropped
    order by attnum`.execute(db);
  return rows;
}

async function analyzeGrownTables(db: Connection): Promise<void> {
  // Autovacuum runs only once a minute. Until then, the planner could treat a table that was just filled as empty.
  const { rows } = await sql<{ name: string }>`
    select relname as name from pg_stat_user_tables
    where schemaname = current_schema() and n_mod_since_analyze > 1000 + n_live_tup / 3`.execute(db);
  if (rows.length === 0) return;
  await db.transaction().execute(async (tx) => {
    // A tenth of the usual sample is enough to estimate the sizes, and it keeps the job waiting for less time.
    await sql`set local default_statistics_target = 10`.execute(tx);
    await sql`analyze (skip_locked) ${sql.join(rows.map(({ name }) => sql.id(name)))}`.execute(tx);
  });
}

async function connect(url: string, options: EngineOptions) {
  let pools: Pools | undefined;
  try {
    pools = openPools(url, options);
    await checkServer(pools.reads);
    return { ...pools, firstTypes: await readColumnTypes(pools.reads) };
  } catch (error) {
    await pools?.close();
    throw new Error(
      `Cannot use the PostgreSQL database: ${messageOf(error)}. Check THREATKEEP_DATABASE_URL and the server, or unset it to use SQLite.`,
    );
  }
}

export async function openPostgres(url: string, options: EngineOptions): Promise<Engine> {
  const { reads, readOften, scans, writes, close, firstTypes } = await connect(url, options);
  let columnTypes = firstTypes;

  const engine: Engine = {
    name: "postgres",
    shared: true,
    reads,
    readOften,
    scans,
    transaction: (work) => writes.transaction().execute(work),
    // There is no telling whether another node waits.
    prolong: () => false,
    awaitProlonged: async () => {},
    async send(db, statement) {
      await statement.execute(db);
    },
    snapshot: (work) => scans.transaction().setIsolationLevel("repeatable read").execute(work),
    fullText: postgresFullText,
    async newIds(db, count) {
      if (count === 0) return [];
      const { rows } = await sql<{ ids: number[] }>`
        select json_agg(nextval('id_sequence')) as ids from generate_series(1, ${count})`.execute(db);
      return rows[0]?.ids ?? [];
    },
    clock: () => sql`(extract(epoch from clock_timestamp()) * 1000000)::bigint`,
    among: (column, values) =>
      values.length === 1 ? sql`${sql.ref(column)} = ${values[0]}` : sql`${sql.ref(column)} = any(${values})`,
    // Under `preferIndexOrder`, a step that sorts would seem so dear that all ways to join looked alike beside it.
    atHighest: (value, rank, rows) => sql`(select (array_agg(${value} order by ${rank} desc))[1] ${rows})`,
    jsonText: (column, member) => sql`((${sql.ref(column)}::json ->> ${sql.lit(member)}) collate "C")`,
    jsonNumber: (column, member) => sql`(${sql.ref(column)}::json ->> ${sql.lit(member)})::double precision`,
    rowSet(table, columns, json) {
      const cast = (column: string) => columnTypes.get(`${table}.${column}`);
      const cells = columns.map((column, index) => `(entry ->> ${index})::${cast(column)} as "${column}"`);
      return sql`select ${sql.raw(cells.join(", "))} from jsonb_array_elements(${json}::jsonb) as entry`;
    },
    refreshStatistics: () => analyzeGrownTables(scans),
    async preferIndexOrder(db) {
      await sql`set local enable_sort = off`.execute(db);
    },
    async migrate(db, version, report) {
      // Another node's migration may take any time.
      await sql`set local lock_timeout = 0`.execute(db);
      await sql`select pg_advisory_xact_lock(${MIGRATION_LOCK})`.execute(db);
      await sql`create sequence if not exists id_sequence`.execute(db);
      const afterStatements = async () => {
        columnTypes = await readColumnTypes(db);
      };
      await applyMigrations(engine, db, version, { translate, afterStatements, report });
    },
    columnsOf,
    lastId: async (db) =>
      (await sql<{ last: number }>`select last_value as last from id_sequence`.execute(db)).rows[0]?.last ?? 0,
    async setLastId(db, id) {
      await sql`select setval('id_sequence', ${id})`.execute(db);
    },
    async analyze(db, table) {
      await sql`analyze ${sql.id(table)}`.execute(db);
    },
    // PostgreSQL enforces its keys, and checks its pages as it reads them.
    findDamage: async () => [],
    close,
  };
  return engine;
}
