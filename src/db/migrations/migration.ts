import type { Connection, Engine } from "../engine.ts";

export interface Migrating {
  engine: Engine;
  db: Connection;
  /** Tells the operator how far a long step has come. */
  report(progress: string): void;
}

/** Statements in SQLite's words, which the PostgreSQL engine translates, or code that moves data. */
export type Step = string | ((migrating: Migrating) => Promise<void>);

export type Migration = string | readonly Step[];
