// The far end of a `WorkerSession`: answers each statement in turn.
import { parentPort, workerData } from "node:worker_threads";
import { type ConnectionOptions, type RawResult, SqliteConnection } from "./connection.ts";

export type WorkerRequest = { sql: string; parameters: readonly unknown[] } | "close";
export type WorkerReply = RawResult | { failure: { message: string; code?: string } };

let connection: SqliteConnection | undefined;

parentPort?.on("message", (request: WorkerRequest) => {
  if (request === "close") {
    connection?.close();
    parentPort?.close();
    return;
  }
  try {
    connection ??= new SqliteConnection(workerData as ConnectionOptions);
    parentPort?.postMessage(connection.run(request.sql, request.parameters));
  } catch (error) {
    const { message, code } = error as NodeJS.ErrnoException;
    parentPort?.postMessage({ failure: { message, code } } satisfies WorkerReply);
  }
});
