import { EventEmitter } from "node:events";
import { setImmediate as nextTurn } from "node:timers/promises";
import type { CompiledQuery } from "kysely";
import type { Connection, Engine, EngineOptions } from "../../db/engine.ts";
import { SCHEMA_VERSION, schemaVersion } from "../../db/migrate.ts";
import { connectEngine, openEngine } from "../../db/open.ts";
import { type Directory, loadDirectory } from "../access/directory.ts";
import { Database, engineOf } from "./database.ts";
import { Health } from "./health.ts";
import { Secrets } from "./secrets.ts";
import { tuning } from "./tuning.ts";

/** In milliseconds. */
const QUICK_SUCCESSION = 3;

/** An open installation: its database, its key and its cached directory. */
export class Store extends Database {
  /** Emits "job" when one is queued, so that this node's runner need not wait until it next polls. */
  readonly events = new EventEmitter<{ job: [] }>();
  readonly health: Health;
  readonly #revisionQuery: CompiledQuery<{ revision: number }>;
  #lastRead?: Promise<{ revision: number }[]>;
  #lastReadAt = Number.NEGATIVE_INFINITY;
  #cached?: { revision: number; directory: Promise<Directory> };

  constructor(
    engine: Engine,
    readonly secrets: Secrets,
  ) {
    const health = new Health(engine);
    super(health.engine);
    this.health = health;
    this.#revisionQuery = engine.reads.selectFrom("installation").select("revision").compile();
  }

  /**
   * The read always begins after the call. While calls come in quick succession, those of one turn of the event loop
   * share a read. Otherwise a call does not wait, since the turn may hold a long step of a job.
   */
  async #readRevision(): Promise<number> {
    const tooEarly = this.#lastRead;
    if (performance.now() - this.#lastReadAt < QUICK_SUCCESSION) await nextTurn();
    if (this.#lastRead === tooEarly) {
      this.#lastReadAt = performance.now();
      this.#lastRead = this.engine.readOften(this.#revisionQuery);
    }
    return (await this.#lastRead)?.[0]?.revision ?? 0;
  }

  /** The directory as it is now, so that a change takes effect on the next request to any node. */
  async directory(): Promise<Directory> {
    const revision = await this.#readRevision();
    if (!this.#cached || this.#cached.revision < revision) {
      const directory = loadDirectory(this.engine.reads, this.secrets);
      this.#cached = { revision, directory };
      directory.catch(() => {
        this.#cached = undefined;
      });
    }
    return this.#cached.directory;
  }
}

/** Refuses a key other than the one that the database's secrets were sealed with. */
export async function requireKey(db: Connection, secrets: Secrets): Promise<void> {
  const installation = await db.selectFrom("installation").select("key_check").executeTakeFirst();
  try {
    if (installation) secrets.open(installation.key_check);
  } catch {
    throw new Error(
      "The encryption key is not this database's. Use the data folder that holds its secret.key, or set THREATKEEP_SECRET to that key.",
    );
  }
}

export async function openStore(options: EngineOptions, secret: string): Promise<Store> {
  const store = new Store(await openEngine({ ...options, patience: tuning.patience }), new Secrets(secret));
  try {
    await requireKey(engineOf(store).reads, store.secrets);
    return store;
  } catch (error) {
    await store.close();
    throw error;
  }
}

/** Opens the database and leaves its schema as it is, since an older server may be using it. */
export const connectStore = async (options: EngineOptions, secret: string) =>
  new Store(await connectEngine(options), new Secrets(secret));

/** Whether a store from `connectStore` has this release's schema. It refuses the wrong key. */
export async function isUpToDate(store: Store): Promise<boolean> {
  const engine = engineOf(store);
  if ((await schemaVersion(engine, engine.reads)) < SCHEMA_VERSION) return false;
  await requireKey(engine.reads, store.secrets);
  return true;
}
