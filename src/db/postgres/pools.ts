// Pools of connections to PostgreSQL, which recover after the database has been unreachable.
import { CompiledQuery, type DatabaseConnection, Kysely, PostgresDialect } from "kysely";
import pg from "pg";
import { SECOND } from "../../values/time.ts";
import type { Connection } from "../engine.ts";
import { markUnreachable } from "../outage.ts";
import type { Tables } from "../tables.ts";

// Read big integers as numbers, as SQLite does. Ids, stamps, counts and sums all fit into a double.
const types = new pg.TypeOverrides();
types.setTypeParser(pg.types.builtins.INT8, Number);
types.setTypeParser(pg.types.builtins.NUMERIC, Number);

// A node that vanishes inside a transaction would otherwise hold its owner's lock until TCP gives up.
const SESSION = `set jit = off; set random_page_cost = 1.1; set synchronous_commit = on;
  set tcp_keepalives_idle = 15; set tcp_keepalives_interval = 5; set tcp_keepalives_count = 3`;

/** An indexed read never takes this long. If one does, the database or the network is gone. */
const LONGEST_SILENCE = 20 * SECOND;

class Pool extends pg.Pool {
  readonly #clients = new Set<pg.PoolClient>();

  constructor(connectionString: string, max: number) {
    super({ connectionString, max, types, keepAlive: true, connectionTimeoutMillis: 30 * SECOND });
    // A lost connection fails the query that uses it. Without listeners it would also end the process.
    this.on("error", () => {});
    this.on("connect", (client) => this.#clients.add(client.on("error", () => {})));
    this.on("remove", (client) => this.#clients.delete(client));
  }

  cutConnections(): void {
    for (const client of this.#clients) client.connection.stream.destroy();
  }

  /** Calls `onSilence` when a connection has been checked out of the pool for too long. */
  watch(onSilence: () => void): void {
    const timers = new WeakMap<pg.PoolClient, NodeJS.Timeout>();
    this.on("acquire", (client) => timers.set(client, setTimeout(onSilence, LONGEST_SILENCE)));
    this.on("release", (_error, client) => clearTimeout(timers.get(client)));
  }

  queries(session = SESSION): Connection {
    const connect = () => this.connect().catch((error) => Promise.reject(markUnreachable(error)));
    const onCreateConnection = async (connection: DatabaseConnection) => {
      await connection.executeQuery(CompiledQuery.raw(session));
    };
    return new Kysely<Tables>({
      dialect: new PostgresDialect({ pool: { connect, end: () => this.end() }, onCreateConnection }),
      log(event) {
        if (event.level !== "error" || event.error instanceof pg.DatabaseError) return;
        if (!(event.error instanceof TypeError)) markUnreachable(event.error);
      },
    });
  }
}

/** Three pools, so that writers waiting for a lock, or slow scans, leave connections for the rest. */
export function openPools(url: string): Record<"reads" | "scans" | "writes", Connection> {
  const [reads, scans, writes] = [new Pool(url, 6), new Pool(url, 4), new Pool(url, 6)];
  // A network that drops packets closes nothing, and TCP would keep every caller waiting for a quarter of an hour.
  reads.watch(() => {
    for (const pool of [reads, scans, writes]) pool.cutConnections();
  });
  return {
    reads: reads.queries(),
    scans: scans.queries(),
    writes: writes.queries(`${SESSION}; set idle_in_transaction_session_timeout = '30s'`),
  };
}
