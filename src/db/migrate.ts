import { sql } from "kysely";
import type { Connection, Engine } from "./engine.ts";
import { firstMigration } from "./migrations/0001-first.ts";
import { keptListsMigration } from "./migrations/0003-kept-lists.ts";

const migrations = [firstMigration, keptListsMigration];

export const SCHEMA_VERSION = migrations.length;

/** The tables that the migrations up to `version` created. Each comes after those that it refers to. */
export function tablesCreatedUpTo(version: number): string[] {
  const created = migrations.slice(0, version).flatMap((text) => [...text.matchAll(/create table (\w+)/g)]);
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

/** Applies what is missing up to `target`. The engine calls it inside a transaction that no other process can be in. */
export async function applyMigrations(
  engine: Engine,
  db: Connection,
  target: number,
  translate = (statement: string) => statement,
): Promise<void> {
  await sql`create table if not exists migration (version integer primary key)`.execute(db);
  for (let version = await schemaVersion(engine, db); version < target; version++) {
    for (const statement of (migrations[version] ?? "").split(";").filter((text) => text.trim())) {
      await sql.raw(translate(statement)).execute(db);
    }
    await sql`insert into migration (version) values (${version + 1})`.execute(db);
  }
}
