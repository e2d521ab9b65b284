// SQLite's one writing connection. Its thread runs statements in the order in which they were sent, so a transaction
// need not wait for one before it sends the next, and both threads can work at once.
import { DefaultQueryExecutor, Kysely, type RawBuilder, sql, Transaction } from "kysely";
import type { Connection } from "../engine.ts";
import type { Tables } from "../tables.ts";
import type { ConnectionOptions } from "./connection.ts";
import { dialectOver, WorkerSession } from "./driver.ts";

/** A transaction waits for the thread once this many characters are on their way to it. */
const MOST_UNDER_WAY = 4_000_000;

export const readLastId = async (db: Connection) =>
  (await sql<{ last: number }>`select last from id_sequence`.execute(db)).rows[0]?.last ?? 0;

export class SqliteWriter {
  readonly db: Connection;
  readonly #session: WorkerSession;
  /** Kysely's own transaction would hold each statement back until the one before has been answered. */
  readonly #inTransaction: Connection;
  #underWay = 0;
  /** How many transactions are open or wait to be. */
  #transactions = 0;
  #open = { isProlonged: false, mustEnd: false };
  /** Resolves when the last statement that nobody waits for has ended. */
  #lastSent?: Promise<void>;
  /** Why such a statement of the open transaction failed. If the thread died of it, a new one would not know. */
  #failure?: unknown;
  /** The last id that the open transaction has given out. */
  #lastId?: Promise<number>;

  constructor(options: ConnectionOptions) {
    const session = new WorkerSession(options);
    const dialect = dialectOver([session], options);
    const executor = new DefaultQueryExecutor(dialect.createQueryCompiler(), dialect.createAdapter(), {
      provideConnection: (use) => use(this.#unspoiled()),
    });
    this.#session = session;
    this.db = new Kysely<Tables>({ dialect });
    this.#inTransaction = new Transaction({ config: { dialect }, dialect, driver: dialect.createDriver(), executor });
  }

  #unspoiled(): WorkerSession {
    if (this.#failure) throw this.#failure;
    return this.#session;
  }

  transaction<T>(work: (db: Connection) => Promise<T>): Promise<T> {
    this.#transactions++;
    const committed = this.db.transaction().execute(async () => {
      [this.#lastId, this.#failure] = [undefined, undefined];
      this.#open = { isProlonged: false, mustEnd: false };
      const result = await work(this.#inTransaction).finally(() => this.#lastSent);
      this.#unspoiled();
      return result;
    });
    return committed.finally(() => this.#transactions--);
  }

  prolong(): boolean {
    if (this.#transactions > 1 || this.#open.mustEnd) return false;
    this.#open.isProlonged = true;
    return true;
  }

  async awaitProlonged(): Promise<void> {
    this.#open.mustEnd = true;
    if (this.#transactions > 0 && this.#open.isProlonged) await this.transaction(async () => {});
  }

  async send(db: Connection, statement: RawBuilder<unknown>): Promise<void> {
    if (db !== this.#inTransaction) throw new Error("Only a transaction can write.");
    const query = statement.compile(db);
    let length = query.sql.length;
    for (const value of query.parameters) length += typeof value === "string" ? value.length : 0;
    const running = this.#unspoiled().executeQuery(query);
    this.#underWay += length;
    this.#lastSent = running
      .catch((error) => {
        this.#failure ??= error;
      })
      .then(() => {
        this.#underWay -= length;
      });
    if (this.#underWay > MOST_UNDER_WAY) await this.#lastSent;
  }

  /** Only a transaction's first call waits for the thread. */
  async newIds(db: Connection, count: number): Promise<number[]> {
    if (count === 0) return [];
    this.#lastId = (this.#lastId ?? readLastId(db)).then((before) => before + count);
    const last = await this.#lastId;
    await this.send(db, sql`update id_sequence set last = ${last}`);
    return Array.from({ length: count }, (_, index) => last - count + 1 + index);
  }

  async setLastId(db: Connection, id: number): Promise<void> {
    this.#lastId = undefined;
    await sql`update id_sequence set last = ${id}`.execute(db);
  }
}
