import type { Engine, EngineOptions } from "./engine.ts";

/** Opens the database and brings its schema up to date. Only the chosen engine's driver is loaded. */
export async function openEngine({ url, folder, exclusive = false }: EngineOptions): Promise<Engine> {
  if (!url) return (await import("./sqlite/engine.ts")).openSqlite(folder, exclusive);
  if (!/^postgres(ql)?:\/\//.test(url)) {
    throw new Error("THREATKEEP_DATABASE_URL must start with postgres://. Unset it to use SQLite.");
  }
  return (await import("./postgres.ts")).openPostgres(url);
}
