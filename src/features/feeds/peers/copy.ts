// Our copy of what a peer holds: each STIX object or MISP event, in its newest version. A connector brings the copy up
// to date piece by piece. The whole copy is then read as the feed's answer, so a marking may be on any page, and a run
// that fails halfway has changed no claim.
import type { Scope, Tx } from "../../../core/access/index.ts";
import { digestOf, tables } from "../../../core/storage/index.ts";
import { overLimit } from "../../../io/bytes.ts";
import type { Validators } from "../../../io/download.ts";
import { invalid } from "../../../values/errors.ts";
import { slicesOf } from "../../../values/items.ts";
import { option } from "../../../values/options.ts";
import type { Millis } from "../../../values/time.ts";
import type { Connector } from "./connectors.ts";

export interface Cursor {
  connector: Connector;
  /** Tells the address that was pulled from any other. */
  addressDigest: string;
  /** Counts the changes to the copy. */
  revision: number;
  /** While everything is being fetched anew: the run that began to. Whatever it does not meet again has gone. */
  listingRun?: number;
  /** When everything was last fetched. */
  listedAt?: Millis;
  /** TAXII's place: everything that was added up to this time is in the copy. */
  addedAfter?: string;
  /** Those of the last MISP index whose events were all fetched. */
  validators?: Validators;
  /** Since when the MISP events that are still served have been missing from the index, by their UUIDs. */
  unlistedSince?: Record<string, Millis>;
}

export interface PeerRecord {
  key: string;
  version: number;
  json: string;
}

export async function storedCursor(scope: Scope, feedId: number): Promise<Cursor | undefined> {
  const row = await tables(scope)
    .selectFrom("peer_cursor")
    .selectAll()
    .where("feed_id", "=", feedId)
    .executeTakeFirst();
  return row && JSON.parse(row.state);
}

/** Call it when a feed is read as one file again. */
export async function dropCopy(tx: Tx, feedId: number): Promise<void> {
  await tables(tx).deleteFrom("peer_cursor").where("feed_id", "=", feedId).execute();
}

export const ALL_OF_IT = "What the server holds";

const KEYS_AT_ONCE = 500;
const BYTES_AT_ONCE = 4_000_000;

export class Copy {
  /** Of the records that will stay. It is counted before the first record is saved. */
  #size?: number;

  /** `commit` runs its work in one write of the run. With `force`, the copy may lose most of its records. */
  constructor(
    private readonly scope: Scope,
    private readonly run: { feedId: number; id: number; force: boolean; maxBytes: number },
    readonly cursor: Cursor,
    private readonly commit: (work: (tx: Tx) => Promise<void>) => Promise<void>,
  ) {}

  #records(scope: Scope = this.scope) {
    return tables(scope).selectFrom("peer_record").where("feed_id", "=", this.run.feedId);
  }

  /** Does the work and saves the cursor, in one transaction. */
  #change(work: (tx: Tx) => Promise<void>): Promise<void> {
    return this.commit(async (tx) => {
      const cursors = tables(tx).insertInto("peer_cursor");
      const row = cursors.values({ feed_id: this.run.feedId, state: "{}" });
      await row.onConflict((conflict) => conflict.column("feed_id").doNothing()).execute();
      await work(tx);
      const saved = tables(tx)
        .updateTable("peer_cursor")
        .set({ state: JSON.stringify(this.cursor) });
      await saved.where("feed_id", "=", this.run.feedId).execute();
    });
  }

  /** Saves the cursor with the records. Within one listing, an older version never replaces a newer one. */
  save(records: readonly PeerRecord[], { olderWins = false } = {}): Promise<void> {
    const { feedId: feed_id, id: run_id } = this.run;
    const newest = new Map(records.toSorted((one, other) => one.version - other.version).map((one) => [one.key, one]));
    return this.#change(async (tx) => {
      if (newest.size === 0) return;
      const known = this.#records(tx).select(["key", "version", "digest", "run_id", "size"]);
      const stored = new Map(
        (await known.where("key", "in", [...newest.keys()]).execute()).map((row) => [row.key, row]),
      );
      const rows = [...newest.values()].map((one) => ({ ...one, feed_id, run_id, digest: digestOf(one.json) }));
      const changed = rows.filter(({ key, version, digest }) => {
        const old = stored.get(key);
        const isOlder = old && old.version > version && old.run_id >= (this.cursor.listingRun ?? 0);
        return (old?.digest !== digest || old.version !== version) && (olderWins || !isOlder);
      });
      await this.#checkSize(tx, rows, [...stored.values()]);
      const met = tables(tx).updateTable("peer_record").set({ run_id }).where("feed_id", "=", feed_id);
      await met.where("key", "in", [...newest.keys()]).execute();
      if (changed.length === 0) return;
      if (changed.some(({ key, digest }) => stored.get(key)?.digest !== digest)) this.cursor.revision++;
      await this.#delete(
        tx,
        changed.map(({ key }) => key),
      );
      await tables(tx)
        .insertInto("peer_record")
        .values(changed.map((row) => ({ ...row, size: row.json.length })))
        .execute();
    });
  }

  /** A copy over the limit could never be read, and a peer that makes up records must not fill the disk. */
  async #checkSize(tx: Tx, added: readonly PeerRecord[], replaced: readonly { size: number; run_id: number }[]) {
    const { listingRun = 0 } = this.cursor;
    const staying = this.#records(tx).where("run_id", ">=", listingRun);
    this.#size ??= Number((await staying.select((eb) => eb.fn.sum("size").as("size")).executeTakeFirst())?.size ?? 0);
    const before = this.#size;
    for (const { json } of added) this.#size += json.length;
    for (const { size, run_id } of replaced) if (run_id >= listingRun) this.#size -= size;
    if (this.#size > Math.max(before, this.run.maxBytes)) throw overLimit(ALL_OF_IT, this.run.maxBytes);
  }

  /** Whether so many records should be saved before more are gathered. */
  static isFull = (count: number, size: number) => count >= KEYS_AT_ONCE || size >= BYTES_AT_ONCE;

  async #delete(tx: Tx, keys: readonly string[]): Promise<void> {
    await tables(tx)
      .deleteFrom("peer_record")
      .where("feed_id", "=", this.run.feedId)
      .where("key", "in", keys)
      .execute();
  }

  /** The keys in order, with what is known of each but its content. */
  async *#listing() {
    const all = this.#records().select(["key", "version", "run_id", "size"]).orderBy("key").limit(KEYS_AT_ONCE);
    for (let rows = await all.execute(); rows.length > 0; ) {
      yield rows;
      rows = await all.where("key", ">", rows.at(-1)?.key ?? "").execute();
    }
  }

  async versions(): Promise<Map<string, number>> {
    const versions = new Map<string, number>();
    for await (const rows of this.#listing()) for (const { key, version } of rows) versions.set(key, version);
    return versions;
  }

  /**
   * Drops records that the peer no longer has, of `total` in all. A peer that has lost most of them is doubted, unless
   * they are no more than `few`.
   */
  async drop(keys: readonly string[], total: number, few = 1): Promise<void> {
    if (keys.length > total / 2 && keys.length > few && !this.run.force) {
      throw invalid(
        `The server no longer has ${keys.length} of the ${total} records that it had. Nothing was changed. If that is right, run the feed with ${option("force")}.`,
      );
    }
    for (const slice of slicesOf(keys, KEYS_AT_ONCE)) {
      this.cursor.revision++;
      await this.#change((tx) => this.#delete(tx, slice));
    }
  }

  /** Ends a listing of everything. */
  async dropUnlisted(): Promise<void> {
    const { listingRun = 0 } = this.cursor;
    let [gone, total]: [string[], number] = [[], 0];
    for await (const rows of this.#listing()) {
      total += rows.length;
      gone = gone.concat(rows.flatMap(({ key, run_id }) => (run_id < listingRun ? key : [])));
    }
    await this.drop(gone, total);
  }

  /** The records as the elements of a JSON array, between `opening` and `closing`. */
  async *text(opening: string, closing: string): AsyncGenerator<Buffer> {
    yield Buffer.from(opening);
    let separator = "\n";
    for await (const rows of this.#listing()) {
      let [keys, size]: [string[], number] = [[], 0];
      for (const row of rows) {
        size += row.size;
        if (!Copy.isFull(keys.push(row.key), size) && row !== rows.at(-1)) continue;
        const records = await this.#records().select("json").where("key", "in", keys).orderBy("key").execute();
        yield Buffer.from(separator + records.map(({ json }) => json).join(",\n"));
        [separator, keys, size] = [",\n", [], 0];
      }
    }
    yield Buffer.from(`\n${closing}`);
  }
}
