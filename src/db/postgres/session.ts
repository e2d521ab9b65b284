// One connection to PostgreSQL, which knows how long it has been waiting for an answer.
import type { Socket } from "node:net";
import pg from "pg";
import { markUnreachable } from "../outage.ts";

/** What the server says of a new connection. */
export interface Backend {
  /** It differs between servers, and after a restart. */
  server: string;
  /** It names this connection in pg_stat_activity. */
  key: string;
  isStandby: boolean;
  isReadOnly: boolean;
}

/** A process id alone could be that of a later connection, or of one to another server. */
export const BACKEND_KEY = "pid || ' ' || extract(epoch from backend_start)";

/** Under another role than the one that signed in, PostgreSQL hides what our own connections are doing. */
export const OWN_ROLE = "role none";

const DESCRIBE_BACKEND = `set local ${OWN_ROLE}; select extract(epoch from pg_postmaster_start_time())::text as server,
    ${BACKEND_KEY} as key, pg_is_in_recovery() as "isStandby",
    current_setting('transaction_read_only') = 'on' as "isReadOnly"
  from pg_stat_get_activity(pg_backend_pid())`;

export async function describeBackend(client: pg.Client): Promise<Backend> {
  const [, description] = (await client.query(DESCRIBE_BACKEND)) as unknown as pg.QueryResult<Backend>[];
  return description?.rows[0] as Backend;
}

export const socketOf = (client: pg.Client) => client.connection.stream as Socket;

/** Says goodbye without waiting for a reply, which a silent server would never send. */
export function hangUp(client: pg.Client): void {
  client.end().catch(() => {});
  socketOf(client).unref();
}

export class Session {
  /** It may finish what it is doing, but is not lent again. */
  isRetired = false;
  #queries = 0;
  #isWaiting = false;

  constructor(
    private readonly client: pg.Client,
    readonly backend: Backend,
  ) {
    client.on("error", () => {
      this.isRetired = true;
    });
  }

  /** Undefined unless a query is under way. It changes with each query, and whenever a part of an answer arrives. */
  get wait(): string | undefined {
    return this.#isWaiting ? `${this.#queries} ${socketOf(this.client).bytesRead}` : undefined;
  }

  async query<R extends pg.QueryResultRow>(
    text: string | pg.QueryConfig,
    values?: unknown[],
  ): Promise<pg.QueryResult<R>> {
    this.#queries++;
    this.#isWaiting = true;
    try {
      return await this.client.query<R>(text, values);
    } catch (error) {
      if (error instanceof TypeError) throw error;
      const isAnswer = error instanceof pg.DatabaseError;
      if (!isAnswer || error.code?.startsWith("57P")) this.isRetired = true;
      throw isAnswer ? error : markUnreachable(error);
    } finally {
      this.#isWaiting = false;
    }
  }

  /** Fails the query that is under way. */
  cut(): void {
    this.isRetired = true;
    socketOf(this.client).destroy(new Error("PostgreSQL stopped answering on this connection."));
  }

  close(): void {
    hangUp(this.client);
  }
}
