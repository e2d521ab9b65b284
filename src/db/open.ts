import type { Engine, EngineOptions } from "./engine.ts";
import { SCHEMA_VERSION } from "./migrate.ts";

/** Opens the database, and leaves its schema as it is. Only the chosen engine's driver is loaded. */
export async function connectEngine({ url, folder, exclusive = false }: EngineOptions): Promise<Engine> {
  if (!url) return (await import("./sqlite/engine.ts")).openSqlite(folder, exclusive);
  if (!/^postgres(ql)?:\/\//.test(url)) {
    throw new Error("THREATKEEP_DATABASE_URL must start with postgres://. Unset it to use SQLite.");
  }
  return (await import("./postgres/engine.ts")).openPostgres(url);
}

/** Opens the database and brings its schema up to date. */
export async function openEngine(options: EngineOptions): Promise<Engine> {
  const engine = await connectEngine(options);
  try {
    await engine.transaction((db) => engine.migrate(db, SCHEMA_VERSION, options.reportUpgrade));
    return engine;
  } catch (error) {
    await engine.close();
    throw error;
  }
}
