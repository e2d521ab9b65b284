// One SQLite connection with its prepared statements. It runs on the main thread and in workers.

import Database from "better-sqlite3";
import { LRUCache } from "lru-cache";
import { MANY_ROWS } from "../many-rows.ts";

export interface ConnectionOptions {
  file: string;
  readonly: boolean;
  cacheMegabytes: number;
}

export interface RawResult {
  columns: string[];
  /** A query for many rows gives them as JSON. */
  rows: unknown[][] | string;
  changes: number;
}

const CACHED_STATEMENTS = 400;

/** The same rows in the same order, as one JSON array of arrays. SQLite writes each number with all its digits. */
function asJson(query: string, columns: readonly string[]): string {
  const cells = columns.map((_, index) => `c${index}`).join(", ");
  return `with many_rows (${cells}) as (${query}) select json_group_array(json_array(${cells})) from many_rows`;
}

export class SqliteConnection {
  readonly #db: Database.Database;
  readonly #statements = new LRUCache<string, { statement: Database.Statement; columns: string[]; givesJson: boolean }>(
    {
      max: CACHED_STATEMENTS,
    },
  );

  constructor({ file, readonly, cacheMegabytes }: ConnectionOptions) {
    this.#db = new Database(file, { timeout: 30_000 });
    this.#db.pragma(`cache_size = -${cacheMegabytes * 1024}`);
    if (readonly) {
      this.#db.pragma("query_only = on");
      return;
    }
    this.#db.pragma("journal_mode = wal");
    this.#db.pragma("synchronous = full");
    this.#db.pragma("foreign_keys = on");
    // A statement's undo log would otherwise go through a temporary file.
    this.#db.pragma("temp_store = memory");
    // With fewer checkpoints, an index page that changes often is copied once, rather than once for each chunk.
    this.#db.pragma("wal_autocheckpoint = 20000");
    this.#db.pragma(`journal_size_limit = ${128 * 1024 * 1024}`);
  }

  run(sql: string, parameters: readonly unknown[]): RawResult {
    // SQLite rolls back by itself on a full disk, and an error from here would hide that cause.
    if (sql === "rollback" && !this.#db.inTransaction) return { columns: [], rows: [], changes: 0 };
    const { statement, columns, givesJson } = this.#prepare(sql);
    if (givesJson) return { columns, rows: statement.all(parameters)[0] as string, changes: 0 };
    if (statement.reader) return { columns, rows: statement.all(parameters) as unknown[][], changes: 0 };
    return { columns, rows: [], changes: statement.run(parameters).changes };
  }

  #prepare(sql: string) {
    const cached = this.#statements.get(sql);
    if (cached) return cached;
    const statement = this.#db.prepare(sql);
    const columns = (statement.reader ? statement.raw().columns() : []).map(({ name }) => name);
    const givesJson = sql.endsWith(MANY_ROWS);
    const prepared = {
      statement: givesJson ? this.#db.prepare(asJson(sql, columns)).pluck() : statement,
      columns,
      givesJson,
    };
    this.#statements.set(sql, prepared);
    return prepared;
  }

  get inTransaction(): boolean {
    return this.#db.inTransaction;
  }

  close(): void {
    this.#db.close();
  }
}
