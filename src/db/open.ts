import type { Engine, EngineOptions } from "./engine.ts";
import { SCHEMA_VERSION, schemaVersion } from "./migrate.ts";

/** Opens the database, and leaves its schema as it is. Only the chosen engine's driver is loaded. */
export async function connectEngine(options: EngineOptions): Promise<Engine> {
  const { url, folder, exclusive = false } = options;
  if (!url) return (await import("./sqlite/engine.ts")).openSqlite(folder, exclusive);
  return (await import("./postgres/engine.ts")).openPostgres(url, options);
}

/** Opens the database and brings its schema up to date. */
export async function openEngine(options: EngineOptions): Promise<Engine> {
  const engine = await connectEngine(options);
  try {
    // A start that has nothing to migrate writes nothing, and so works on a full disk or a standby.
    if ((await schemaVersion(engine, engine.reads)) < SCHEMA_VERSION) {
      await engine.transaction((db) => engine.migrate(db, SCHEMA_VERSION, options.reportUpgrade));
    }
    return engine;
  } catch (error) {
    await engine.close();
    throw error;
  }
}
