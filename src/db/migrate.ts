import { sql } from "kysely";
import type { Connection, Engine } from "./engine.ts";
import { firstMigration } from "./migrations/0001-first.ts";
import { claimsMigration } from "./migrations/0002-claims/index.ts";
import { keptListsMigration } from "./migrations/0003-kept-lists.ts";
import { warningListsMigration } from "./migrations/0004-warning-lists.ts";
import { publishedMigration } from "./migrations/0005-published.ts";
import { knowledgeMigration } from "./migrations/0006-knowledge.ts";
import { fairJobsMigration } from "./migrations/0007-fair-jobs.ts";
import { searchMigration } from "./migrations/0008-search.ts";
import { receiptsMigration } from "./migrations/0009-receipts.ts";
import { takingBackMigration } from "./migrations/0010-taking-back.ts";
import { signInMigration } from "./migrations/0011-sign-in.ts";
import { peersMigration } from "./migrations/0012-peers.ts";
import { listContextMigration } from "./migrations/0013-list-context.ts";
import { alertsMigration } from "./migrations/0014-alerts.ts";
import { viaMigration } from "./migrations/0015-via.ts";
import { trafficMigration } from "./migrations/0016-traffic.ts";
import { mispEventsMigration } from "./migrations/0017-misp-events.ts";
import { listFeedsMigration } from "./migrations/0018-list-feeds.ts";
import type { Migration } from "./migrations/migration.ts";

const migrations: Migration[] = [
  firstMigration,
  claimsMigration,
  keptListsMigration,
  warningListsMigration,
  publishedMigration,
  knowledgeMigration,
  fairJobsMigration,
  searchMigration,
  receiptsMigration,
  takingBackMigration,
  signInMigration,
  peersMigration,
  listContextMigration,
  alertsMigration,
  viaMigration,
  trafficMigration,
  mispEventsMigration,
  listFeedsMigration,
];

const stepsOf = (migration: Migration = []) => (typeof migration === "string" ? [migration] : migration);

export const SCHEMA_VERSION = migrations.length;

/** The tables that the migrations up to `version` created. Each comes after those that it refers to. */
export function tablesCreatedUpTo(version: number): string[] {
  const created = migrations
    .slice(0, version)
    .flatMap(stepsOf)
    .flatMap((step) => (typeof step === "string" ? [...step.matchAll(/create table (\w+)/g)] : []));
  return [...new Set(created.map(([, name]) => String(name)))];
}

/** 0 for an empty database. One from a newer release is refused. */
export async function schemaVersion(engine: Engine, db: Connection): Promise<number> {
  if ((await engine.columnsOf(db, "migration")).length === 0) return 0;
  const { rows } = await sql<{ version: number | null }>`select max(version) as version from migration`.execute(db);
  const version = rows[0]?.version ?? 0;
  if (version > SCHEMA_VERSION) {
    throw new Error(
      `The database is from a newer release (schema ${version}; this one knows ${SCHEMA_VERSION}). Upgrade threatkeep.`,
    );
  }
  return version;
}

export interface Hooks {
  /** Turns SQLite's words into the engine's. */
  translate?(statement: string): string;
  /** Called when statements may have changed the columns of tables. */
  afterStatements?(): Promise<void>;
  report?(progress: string): void;
}

/** Applies what is missing up to `target`. The engine calls it inside a transaction that no other process can be in. */
export async function applyMigrations(engine: Engine, db: Connection, target: number, hooks: Hooks): Promise<void> {
  const { translate = (statement) => statement, afterStatements } = hooks;
  await sql`create table if not exists migration (version integer primary key)`.execute(db);
  const stored = await schemaVersion(engine, db);
  for (let version = stored; version < target; version++) {
    // A new database has nothing to convert, and so nothing to tell.
    const report = (progress: string) =>
      stored > 0 && hooks.report?.(`upgrading to stored format ${version + 1}: ${progress}`);
    report("started");
    for (const step of stepsOf(migrations[version])) {
      if (typeof step !== "string") {
        await afterStatements?.();
        await step({ engine, db, report });
        continue;
      }
      for (const statement of step.split(";").filter((text) => text.trim()))
        await sql.raw(translate(statement)).execute(db);
    }
    await sql`insert into migration (version) values (${version + 1})`.execute(db);
    report("done");
  }
  await afterStatements?.();
}
