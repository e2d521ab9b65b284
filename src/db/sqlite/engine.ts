import { randomBytes } from "node:crypto";
import { closeSync, openSync, rmSync } from "node:fs";
import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import Database from "better-sqlite3";
import { sql } from "kysely";
import { messageOf } from "../../values/errors.ts";
import type { Column, Connection, Engine } from "../engine.ts";
import { applyMigrations, schemaVersion } from "../migrate.ts";
import { inWorkers, onThisThread } from "./driver.ts";
import { sqliteFullText } from "./full-text.ts";
import { describeLargeStore } from "./statistics.ts";
import { readLastId, SqliteWriter } from "./writer.ts";

/** A lock that the operating system drops when the process ends, however it ends. */
function lockFolder(folder: string): Database.Database {
  const lock = new Database(join(folder, "server.lock"), { timeout: 0 });
  try {
    lock.pragma("journal_mode = memory");
    lock.exec("begin exclusive");
    return lock;
  } catch (error) {
    lock.close();
    if ((error as NodeJS.ErrnoException).code !== "SQLITE_BUSY") throw error;
    throw new Error(`Another server is already using ${folder}. Stop it first, or use PostgreSQL for several nodes.`);
  }
}

/**
 * SQLite needs 32 KB for the log's index even to read, and frees them when it closes. So a file holds that room until
 * the next start. Its bytes are random, or a disk that compresses would hold nothing.
 */
const RESERVE_BYTES = 64 * 1024;

/** The addon may be missing, because npm skips install scripts that are not allowed, or built for another Node.js. */
function requireAddon(): void {
  try {
    new Database(":memory:").close();
  } catch (error) {
    if (!/bindings file|NODE_MODULE_VERSION|\.node\b/.test(messageOf(error))) throw error;
    throw new Error(
      `SQLite's native addon is not built for Node.js ${process.version}. Where threatkeep is installed, run "npm rebuild better-sqlite3" with its install script allowed (see docs/install.md).`,
    );
  }
}

async function findDamage(db: Connection): Promise<string[]> {
  const query = sql<{ fault: string }>`select integrity_check as fault from pragma_integrity_check where fault <> 'ok'
    union all select 'a row of ' || "table" || ' lacks its ' || parent from pragma_foreign_key_check limit 100`;
  return query.execute(db).then(
    ({ rows }) => rows.map(({ fault }) => fault),
    (error) => [messageOf(error)],
  );
}

export async function openSqlite(folder: string, exclusive: boolean): Promise<Engine> {
  requireAddon();
  const lock = exclusive ? lockFolder(folder) : undefined;
  const file = join(folder, "threatkeep.db");
  closeSync(openSync(file, "a", 0o600));
  const reserve = join(folder, "reserved-space");
  rmSync(reserve, { force: true });
  const writer = new SqliteWriter({ file, readonly: false, cacheMegabytes: 64 });
  try {
    // The writer comes first, since it turns the write-ahead log on.
    await sql`select count(*) from sqlite_schema`.execute(writer.db);
  } catch (error) {
    await writer.db.destroy();
    lock?.close();
    throw new Error(`Cannot open ${file}: ${messageOf(error)}. Check its disk, or restore a backup into a new folder.`);
  }
  const { reads, readOften } = onThisThread({ file, readonly: true, cacheMegabytes: 16 });
  const scans = inWorkers(3, { file, readonly: true, cacheMegabytes: 8 });
  const path = (member: string) => sql.lit(`$.${member}`);

  const engine: Engine = {
    name: "sqlite",
    shared: false,
    reads,
    readOften,
    scans,
    transaction: (work) => writer.transaction(work),
    prolong: () => writer.prolong(),
    awaitProlonged: () => writer.awaitProlonged(),
    send: (db, statement) => writer.send(db, statement),
    snapshot: (work) => scans.transaction().execute(work),
    fullText: sqliteFullText,
    newIds: (db, count) => writer.newIds(db, count),
    clock: () => sql`${Date.now() * 1000}`,
    among: (column, values) =>
      values.length === 1
        ? sql`${sql.ref(column)} = ${values[0]}`
        : sql`${sql.ref(column)} in (select value from json_each(${JSON.stringify(values)}))`,
    // Beside a max(), SQLite takes other columns from the row that has it. "order by" would build a temporary table.
    atHighest: (value, rank, rows) => sql`(select found from (select ${value} as found, max(${rank}) ${rows}))`,
    jsonText(column, member) {
      const [json, at] = [sql.ref(column), path(member)];
      return sql`iif(json_type(${json}, ${at}) = 'text', ${json} ->> ${at}, ${json} -> ${at})`;
    },
    jsonNumber: (column, member) => sql`(${sql.ref(column)} ->> ${path(member)})`,
    rowSet(_table, columns, json) {
      const cells = columns.map((column, index) => `value ->> ${index} as "${column}"`);
      return sql`select ${sql.raw(cells.join(", "))} from jsonb_each(${json})`;
    },
    // SQLite plans from fixed statistics, so its plans are the same at every size.
    refreshStatistics: async () => {},
    preferIndexOrder: async () => {},
    async migrate(db, version, report) {
      await sql`create table if not exists id_sequence as select 0 as last`.execute(db);
      const isBehind = (await schemaVersion(engine, db)) < version;
      await applyMigrations(engine, db, version, { report });
      if (isBehind) await describeLargeStore(db);
    },
    async columnsOf(db, table) {
      const { rows } = await sql<Column>`select name, pk as "keyPosition",
        case lower(type) when 'text' then 'text' when 'blob' then 'bytes' else 'number' end as holds
        from pragma_table_info(${table}) order by cid`.execute(db);
      return rows;
    },
    lastId: readLastId,
    setLastId: (db, id) => writer.setLastId(db, id),
    analyze: async () => {},
    findDamage,
    async close() {
      await Promise.all([reads.destroy(), scans.destroy()]);
      // The writer closes last, which merges the write-ahead log into the database file.
      await writer.db.destroy();
      await writeFile(reserve, randomBytes(RESERVE_BYTES), { mode: 0o600 }).catch(() => {});
      lock?.close();
    },
  };
  return engine;
}
