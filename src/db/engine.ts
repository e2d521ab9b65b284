import type { CompiledQuery, Expression, Kysely, RawBuilder, SqlBool } from "kysely";
import type { Stamp } from "../values/time.ts";
import type { FullText } from "./full-text.ts";
import type { Tables } from "./tables.ts";

export type Connection = Kysely<Tables>;

export interface Column {
  name: string;
  holds: "number" | "text" | "bytes";
  /** Its position in the primary key, counted from 1, or 0 if it is not part of the key. */
  keyPosition: number;
}

/** All that differs between SQLite and PostgreSQL. */
export interface Engine {
  readonly name: "sqlite" | "postgres";
  /** Whether other servers may be using the same database. */
  readonly shared: boolean;
  /** For reads that an index keeps short. On SQLite they run on the main thread. */
  readonly reads: Connection;
  /**
   * A read on `reads` by the shortest way, for the few queries that most requests make. PostgreSQL keeps a plan for each
   * text, so the texts must be few, and a plan must suit any parameters.
   */
  readOften<Row>(query: CompiledQuery<Row>): Promise<Row[]>;
  /** For reads that may take long. They do not hold up other requests. */
  readonly scans: Connection;
  /** Resolves once the changes are durable. Do not start another inside it: SQLite has one writer. */
  transaction<T>(work: (db: Connection) => Promise<T>): Promise<T>;
  /** Asks whether the open transaction may take on more work, which it may only if nothing waits for it. */
  prolong(): boolean;
  /** Keeps the open transaction from being prolonged any more, and waits for its end if it has been. */
  awaitProlonged(): Promise<void>;
  /**
   * Sends a statement of a transaction, and may resolve before it has run. Later statements see its changes. If it
   * fails, so do they and the commit.
   */
  send(db: Connection, statement: RawBuilder<unknown>): Promise<void>;
  /** Reads one unchanging state of the database while writes go on. */
  snapshot<T>(work: (db: Connection) => Promise<T>): Promise<T>;

  readonly fullText: FullText;
  /** New ids that were never used, in rising order. Call it inside a transaction. */
  newIds(db: Connection, count: number): Promise<number[]>;
  /** The database's clock. */
  clock(): RawBuilder<Stamp>;
  /** `column in (values)`, with any number of values in one parameter. */
  among(column: string, values: readonly (string | number)[]): Expression<SqlBool>;
  /** A subquery for `value` in the row with the highest `rank`. `rows` is a from clause with its conditions. */
  atHighest<T>(value: RawBuilder<T>, rank: RawBuilder<number>, rows: RawBuilder<unknown>): RawBuilder<T | null>;
  /** A top-level member of a JSON column as text: a boolean reads "true" or "false". */
  jsonText(column: string, member: string): RawBuilder<string | null>;
  jsonNumber(column: string, member: string): RawBuilder<number | null>;
  /** A query over `json`, an array of arrays, with the names and types of those columns of `table`. */
  rowSet(table: keyof Tables, columns: readonly string[], json: string): RawBuilder<unknown>;
  /** Call after a bulk write, so that plans follow the new sizes of the tables. */
  refreshStatistics(): Promise<void>;
  /**
   * For the rest of a snapshot, makes the planner read a sorted index even if its statistics make sorting look cheaper.
   */
  preferIndexOrder(db: Connection): Promise<void>;

  /** Brings the schema up to `version` inside a transaction. Other nodes that want to migrate wait for it. */
  migrate(db: Connection, version: number, report?: (progress: string) => void): Promise<void>;
  /** The columns of a table, or an empty list if there is no such table. */
  columnsOf(db: Connection, table: string): Promise<Column[]>;
  /** A number that is at least as high as every id given out so far. */
  lastId(db: Connection): Promise<number>;
  setLastId(db: Connection, id: number): Promise<void>;
  /** As `refreshStatistics`, for one table that this transaction has filled. */
  analyze(db: Connection, table: string): Promise<void>;
  /** The problems that the engine's own check of its storage finds. */
  findDamage(db: Connection): Promise<string[]>;
  close(): Promise<void>;
}

export interface EngineOptions {
  /** Selects PostgreSQL. */
  url?: string;
  /** Where the SQLite file is kept. */
  folder: string;
  /** Refuses to open a SQLite folder that another server or restore holds. */
  exclusive?: boolean;
  /** Told how far an upgrade of the stored format has come. */
  reportUpgrade?(progress: string): void;
  /** Told what the operator should know about the connection, such as that it is not encrypted. */
  warn?(warning: string): void;
  /** How long a connection to PostgreSQL may be silent, or a read wait for a lock. */
  patience?: number;
}
