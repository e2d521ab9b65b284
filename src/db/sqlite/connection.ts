// One SQLite connection with its prepared statements. It runs on the main thread and in workers.

import Database from "better-sqlite3";
import { LRUCache } from "lru-cache";

export interface ConnectionOptions {
  file: string;
  readonly: boolean;
  cacheMegabytes: number;
}

export interface RawResult {
  columns: string[];
  rows: unknown[][];
  changes: number;
}

const CACHED_STATEMENTS = 400;

export class SqliteConnection {
  readonly #db: Database.Database;
  readonly #statements = new LRUCache<string, { statement: Database.Statement; columns: string[] }>({
    max: CACHED_STATEMENTS,
  });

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
    const { statement, columns } = this.#prepare(sql);
    if (statement.reader) return { columns, rows: statement.all(parameters) as unknown[][], changes: 0 };
    return { columns, rows: [], changes: statement.run(parameters).changes };
  }

  #prepare(sql: string) {
    const cached = this.#statements.get(sql);
    if (cached) return cached;
    const statement = this.#db.prepare(sql);
    const columns = statement.reader ? statement.raw().columns() : [];
    const prepared = { statement, columns: columns.map(({ name }) => name) };
    this.#statements.set(sql, prepared);
    return prepared;
  }

  close(): void {
    this.#db.close();
  }
}
