// The database as code outside the core may use it. A feature gets the tables that hold no items, and reaches
// everything else through functions of the core, which apply the gates. Only the core may import `unseal`.
import type { Kysely } from "kysely";
import type { Engine } from "../../db/engine.ts";
import { newId as nextId, type Writer } from "../../db/rows.ts";
import type { FeatureTables } from "../../db/tables.ts";

export class Database {
  constructor(protected readonly engine: Engine) {}

  get engineName() {
    return this.engine.name;
  }

  close(): Promise<void> {
    return this.engine.close();
  }
}

// These private members exist only for the compiler. A copy made by spreading lacks them, and so is not accepted.
declare class Connected {
  private readonly connected: never;
}
/** A write that is under way. */
declare class Transaction extends Connected {
  private readonly transaction: never;
}

export type { Connected, Transaction };

/** Gives the core the connection and the engine that a scope or a transaction carries. */
export const unseal = <T extends Connected>(holder: T) => holder as T & Writer;

export const engineOf = (store: Database) => (store as unknown as { engine: Engine }).engine;

export const seal = <W extends Writer>(writer: W) => writer as W & Transaction;

export type TableReader = Pick<Kysely<FeatureTables>, "selectFrom">;
export type TableWriter = Pick<Kysely<FeatureTables>, "selectFrom" | "insertInto" | "updateTable" | "deleteFrom">;

/** The tables that features own. Only a transaction can change them. */
export function tables(holder: Transaction): TableWriter;
export function tables(holder: Connected | Database): TableReader;
export function tables(holder: Connected | Database): unknown {
  const { db, engine } = holder as Partial<Writer>;
  return db ?? engine?.reads;
}

/** For a read that belongs to no owner and may take long. */
export const scanTables = (store: Database) => engineOf(store).scans as unknown as TableReader;

/** Reads one unchanging state of the features' tables, while writes go on. */
export const snapshotTables = <T>(store: Database, work: (tables: TableReader) => Promise<T>) =>
  engineOf(store).snapshot((db) => work(db as unknown as TableReader));

/** A transaction with no lock and no audit row. It is only for the server's own records, such as a job's progress. */
export function bookkeep<T>(store: Database, work: (tx: Transaction) => Promise<T>): Promise<T> {
  const engine = engineOf(store);
  return engine.transaction((db) => work(seal({ engine, db })));
}

/** An id that has never been used. */
export const newId = (tx: Transaction) => nextId(unseal(tx));

/** Call it after a bulk write, so that query plans follow the new sizes of the tables. */
export const refreshStatistics = (store: Database) => engineOf(store).refreshStatistics();
