import { join } from "node:path";
import Database from "better-sqlite3";
import pg from "pg";
import { onTestFinished, vi } from "vitest";

/** Restarts the server with its clock, and the test's, a day ahead, and with every recurring job due. */
export async function restartTomorrow(server) {
  await server.stop();
  // PostgreSQL times the jobs by its own clock, which stays where it is.
  const makeDue = "update job set run_at = 0";
  if (server.env.THREATKEEP_DATABASE_URL) {
    const client = new pg.Client(server.env.THREATKEEP_DATABASE_URL);
    await client.connect();
    await client.query(makeDue).finally(() => client.end());
  } else {
    new Database(join(server.data, "threatkeep.db")).exec(makeDue).close();
  }
  moveClock(server, 24 * 3600_000);
  await server.start();
}

/** Moves the test's clock, and that of the server from its next start, by so many milliseconds. */
export function moveClock(server, ahead) {
  const { now } = Date;
  const clock = vi.spyOn(Date, "now").mockImplementation(() => now() + ahead);
  onTestFinished(() => clock.mockRestore());
  const preload = `const { now } = Date; Date.now = () => now() + ${ahead};`;
  server.env.NODE_OPTIONS = `--import=data:text/javascript,${encodeURIComponent(preload)}`;
}
