// The worker thread behind a `WorkerSession`. It runs each statement in turn, and sends back the result.
import { parentPort, workerData } from "node:worker_threads";
import { type ConnectionOptions, type RawResult, SqliteConnection } from "./connection.ts";

export type WorkerRequest = { sql: string; parameters: readonly unknown[] } | "close";
/** Rows travel as JSON text unless they hold bytes: parsing it is quicker than a structured clone. */
export type WorkerReply = RawResult | { failure: { message: string; code?: string } };

const holdsBytes = (cells: unknown[]) => cells.some((cell) => cell !== null && typeof cell === "object");

const options = workerData as ConnectionOptions;
let connection: SqliteConnection | undefined;
/**
 * As on PostgreSQL, a failure spoils the rest of its transaction. More statements may be on their way already, and
 * if SQLite has rolled back by itself, each of them would commit alone.
 */
let spoiledBy: unknown;

function run(sql: string, parameters: readonly unknown[]): RawResult {
  connection ??= new SqliteConnection(options);
  if (sql === "rollback") spoiledBy = undefined;
  if (spoiledBy) throw spoiledBy;
  const isWriting = !options.readonly && connection.inTransaction && sql !== "rollback";
  try {
    return connection.run(sql, parameters);
  } catch (error) {
    if (isWriting) spoiledBy = error;
    throw error;
  }
}

parentPort?.on("message", (request: WorkerRequest) => {
  if (request === "close") {
    connection?.close();
    parentPort?.close();
    return;
  }
  try {
    const result = run(request.sql, request.parameters);
    const { rows } = result;
    const goesAsItIs = typeof rows === "string" || rows.some(holdsBytes);
    parentPort?.postMessage(goesAsItIs ? result : { ...result, rows: JSON.stringify(rows) });
  } catch (error) {
    const { message, code } = error as NodeJS.ErrnoException;
    parentPort?.postMessage({ failure: { message, code } } satisfies WorkerReply);
  }
});
