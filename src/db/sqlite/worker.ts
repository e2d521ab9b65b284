// The worker thread behind a `WorkerSession`. It runs each statement in turn, and sends back the result.
import { parentPort, workerData } from "node:worker_threads";
import { type ConnectionOptions, type RawResult, SqliteConnection } from "./connection.ts";

export type WorkerRequest = { sql: string; parameters: readonly unknown[] } | "close";
/** Rows travel as JSON text unless they hold bytes: parsing it is quicker than a structured clone. */
export type WorkerReply = RawResult | string | { failure: { message: string; code?: string } };

let connection: SqliteConnection | undefined;

parentPort?.on("message", (request: WorkerRequest) => {
  if (request === "close") {
    connection?.close();
    parentPort?.close();
    return;
  }
  try {
    connection ??= new SqliteConnection(workerData as ConnectionOptions);
    const result = connection.run(request.sql, request.parameters);
    const holdsBytes = result.rows.some((cells) => cells.some((cell) => cell !== null && typeof cell === "object"));
    parentPort?.postMessage(holdsBytes ? result : JSON.stringify(result));
  } catch (error) {
    const { message, code } = error as NodeJS.ErrnoException;
    parentPort?.postMessage({ failure: { message, code } } satisfies WorkerReply);
  }
});
