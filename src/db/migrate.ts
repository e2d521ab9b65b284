import { sql } from "kysely";
import type { Connection } from "./engine.ts";
import { firstMigration } from "./migrations/0001-first.ts";

const migrations = [firstMigration];

export const SCHEMA_VERSION = migrations.length;

/** Applies what is missing. The engine calls it inside a transaction that no other process can be in. */
export async function migrate(db: Connection, translate: (statement: string) => string): Promise<void> {
  await sql`create table if not exists migration (version integer primary key)`.execute(db);
  const { rows } = await sql<{ version: number | null }>`select max(version) as version from migration`.execute(db);
  const version = rows[0]?.version ?? 0;
  if (version > SCHEMA_VERSION) {
    throw new Error(
      `The database is from a newer release (schema ${version}; this one knows ${SCHEMA_VERSION}). Upgrade threatkeep.`,
    );
  }
  for (const [index, migration] of migrations.entries()) {
    if (index < version) continue;
    for (const statement of migration.split(";").filter((text) => text.trim())) {
      await sql.raw(translate(statement)).execute(db);
    }
    await sql`insert into migration (version) values (${index + 1})`.execute(db);
  }
}
