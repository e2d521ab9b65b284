// Kysely drivers over SQLite connections, on this thread or in workers. SQLite calls block, so
// whatever may take long runs in a worker.
import { once } from "node:events";
import { Worker } from "node:worker_threads";
import {
  CompiledQuery,
  type DatabaseConnection,
  type Dialect,
  type Driver,
  Kysely,
  type QueryResult,
  SqliteAdapter,
  SqliteIntrospector,
  SqliteQueryCompiler,
} from "kysely";
import type { Connection, Engine } from "../engine.ts";
import type { Tables } from "../tables.ts";
import { type ConnectionOptions, type RawResult, SqliteConnection } from "./connection.ts";
import { toRows } from "./to-rows.ts";
import type { WorkerReply, WorkerRequest } from "./worker.ts";

const toResult = <R>(result: RawResult): QueryResult<R> => ({
  rows: toRows(result),
  numAffectedRows: BigInt(result.changes),
});

abstract class Session implements DatabaseConnection {
  abstract executeQuery<R>(query: CompiledQuery): Promise<QueryResult<R>>;
  abstract close(): Promise<void>;

  streamQuery(): never {
    throw new Error("An open cursor would hold back SQLite's checkpoints. Read in pages instead.");
  }
}

class LocalSession extends Session {
  constructor(private readonly connection: SqliteConnection) {
    super();
  }

  async executeQuery<R>({ sql, parameters }: CompiledQuery) {
    return toResult<R>(this.connection.run(sql, parameters));
  }

  async close() {
    this.connection.close();
  }
}

export class WorkerSession extends Session {
  #worker?: Worker;
  readonly #waiting: { resolve(result: RawResult): void; reject(error: unknown): void }[] = [];

  constructor(private readonly options: ConnectionOptions) {
    super();
  }

  #start(): Worker {
    const resourceLimits = { maxYoungGenerationSizeMb: 8 };
    const worker = new Worker(new URL("./worker.js", import.meta.url), { workerData: this.options, resourceLimits });
    worker.on("message", (reply: WorkerReply) => {
      const caller = this.#waiting.shift();
      if ("failure" in reply) caller?.reject(Object.assign(new Error(reply.failure.message), reply.failure));
      else caller?.resolve(reply);
    });
    worker.on("error", (error) => {
      this.#worker = undefined;
      for (const caller of this.#waiting.splice(0)) caller.reject(error);
    });
    return worker;
  }

  async executeQuery<R>({ sql, parameters }: CompiledQuery) {
    this.#worker ??= this.#start();
    this.#worker.postMessage({ sql, parameters } satisfies WorkerRequest);
    return toResult<R>(await new Promise((resolve, reject) => this.#waiting.push({ resolve, reject })));
  }

  async close() {
    if (!this.#worker) return;
    this.#worker.postMessage("close" satisfies WorkerRequest);
    await once(this.#worker, "exit");
  }
}

/** Lends each session to one caller at a time, first come first served. */
class PoolDriver implements Driver {
  readonly #idle: Session[];
  readonly #queue: ((session: Session) => void)[] = [];

  constructor(
    private readonly sessions: Session[],
    private readonly begin: string,
  ) {
    this.#idle = [...sessions];
  }

  async init() {}

  async acquireConnection(): Promise<Session> {
    // The session that was used last is lent first, so a second worker starts only when one is not enough.
    return this.#idle.pop() ?? new Promise((resolve) => this.#queue.push(resolve));
  }

  async releaseConnection(session: Session) {
    const next = this.#queue.shift();
    if (next) next(session);
    else this.#idle.push(session);
  }

  async beginTransaction(session: Session) {
    await session.executeQuery(CompiledQuery.raw(this.begin));
  }

  async commitTransaction(session: Session) {
    await session.executeQuery(CompiledQuery.raw("commit"));
  }

  async rollbackTransaction(session: Session) {
    await session.executeQuery(CompiledQuery.raw("rollback"));
  }

  async destroy() {
    await Promise.all(this.sessions.map((session) => session.close()));
  }
}

export const dialectOver = (sessions: Session[], { readonly }: ConnectionOptions): Dialect => ({
  createDriver: () => new PoolDriver(sessions, readonly ? "begin" : "begin immediate"),
  createAdapter: () => new SqliteAdapter(),
  createQueryCompiler: () => new SqliteQueryCompiler(),
  createIntrospector: (db) => new SqliteIntrospector(db),
});

const over = (sessions: Session[], options: ConnectionOptions): Connection =>
  new Kysely<Tables>({ dialect: dialectOver(sessions, options) });

export function onThisThread(options: ConnectionOptions): Pick<Engine, "reads" | "readOften"> {
  const connection = new SqliteConnection(options);
  return {
    reads: over([new LocalSession(connection)], options),
    readOften: async ({ sql, parameters }) => toRows(connection.run(sql, parameters)),
  };
}

export const inWorkers = (count: number, options: ConnectionOptions) =>
  over(
    Array.from({ length: count }, () => new WorkerSession(options)),
    options,
  );
