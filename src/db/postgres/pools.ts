// Pools of connections to PostgreSQL, which recover from an outage and follow a failover.
import { type CompiledQuery, Kysely, PostgresDialect, type PostgresPoolClient } from "kysely";
import { Pool } from "tarn";
import { SECOND } from "../../values/time.ts";
import type { Connection, Engine, EngineOptions } from "../engine.ts";
import { markUnreachable } from "../outage.ts";
import type { Tables } from "../tables.ts";
import { readAddress } from "./address.ts";
import { Connector } from "./connector.ts";
import type { Session } from "./session.ts";
import { Watchdog } from "./watchdog.ts";

// A node that vanishes inside a transaction would otherwise hold its owner's lock until TCP gives up. And a query that
// waits for a lock would outlive its connection, unless the server looks. A server on Windows cannot.
const SET_UP = `set jit = off; set random_page_cost = 1.1; set synchronous_commit = on;
  set tcp_keepalives_idle = 15; set tcp_keepalives_interval = 5; set tcp_keepalives_count = 3;
  select set_config('client_connection_check_interval', '1s', false) where version() !~* 'windows|visual|msvc|mingw'`;

const READ_ONLY = "25006";

export type Pools = Record<"reads" | "scans" | "writes", Connection> &
  Pick<Engine, "readOften"> & { close(): Promise<void> };

/** Three pools, so that writers waiting for a lock, or slow scans, leave connections for the rest. */
export function openPools(url: string, { patience = 20 * SECOND, warn = () => {} }: Partial<EngineOptions>): Pools {
  const connector = new Connector(readAddress(url), warn);
  const sessions = new Set<Session>();
  const watchdog = new Watchdog(sessions, connector, patience / 4);

  function retire(isOutdated: (session: Session) => boolean): void {
    for (const session of sessions) session.isRetired ||= isOutdated(session);
  }

  function openPool(max: number, setUp: string) {
    const own = new WeakSet<Session>();
    const pool = new Pool<Session>({
      ...{ min: 0, max, idleTimeoutMillis: 10 * SECOND, acquireTimeoutMillis: 30 * SECOND },
      // The connector has its own limit for each host. A failure goes to the caller at once, and is not tried again.
      ...{ createTimeoutMillis: 3600 * SECOND, propagateCreateError: true, createRetryIntervalMillis: 1 },
      async create() {
        const session = await connector.connect(`${SET_UP}; ${setUp}`);
        // All pools move together, or reads from the old server would miss what is written to the new one.
        retire(({ backend }) => backend.server !== session.backend.server);
        sessions.add(session);
        own.add(session);
        return session;
      },
      validate: (session) => !session.isRetired,
      destroy(session) {
        sessions.delete(session);
        session.close();
      },
    });

    const acquire = () => pool.acquire().promise.catch((error) => Promise.reject(markUnreachable(error)));

    /** A statement with a name is parsed and planned once on each connection. */
    const names = new Map<string, string>();
    async function readOften<Row>({ sql: text, parameters }: CompiledQuery<Row>): Promise<Row[]> {
      const name = names.get(text) ?? `often_${names.size}`;
      names.set(text, name);
      const session = await acquire();
      try {
        return (await session.query({ name, text }, [...parameters])).rows as Row[];
      } finally {
        pool.release(session);
      }
    }

    async function connect(): Promise<PostgresPoolClient> {
      const session = await acquire();
      const query = (text: string, values: unknown[]) =>
        session.query(text, values).catch((error) => {
          // The server is no longer the primary. New connections will look for the one that is.
          if (error.code === READ_ONLY) retire((other) => own.has(other));
          throw error;
        });
      function release(isBroken = false) {
        session.isRetired ||= isBroken;
        pool.release(session);
      }
      return { query, release } as unknown as PostgresPoolClient;
    }
    const end = async () => void (await pool.destroy());
    return { db: new Kysely<Tables>({ dialect: new PostgresDialect({ pool: { connect, end } }) }), readOften };
  }

  // The server ends a long wait itself. A connection that we closed instead would be replaced, and wait again.
  const { db: reads, readOften } = openPool(6, `set lock_timeout = ${patience}`);
  const pools = {
    reads,
    scans: openPool(4, `set lock_timeout = ${3 * patience}`).db,
    writes: openPool(6, `set lock_timeout = ${3 * patience}; set idle_in_transaction_session_timeout = '30s'`).db,
  };
  async function close() {
    await Promise.all(Object.values(pools).map((db) => db.destroy()));
    watchdog.stop();
  }
  return { ...pools, readOften, close };
}
