// Forgets what has outlived its retention, a slice at a time so that no write waits long.

import { type SqlBool, sql } from "kysely";
import type { Connection } from "../../db/engine.ts";
import { deleteRows } from "../../db/rows.ts";
import type { Millis } from "../../values/time.ts";
import { engineOf } from "../storage/database.ts";
import type { Store } from "../storage/store.ts";

const SLICE = 5000;

/** Does a bounded part of the work, and says whether there may be more. */
export type Pruning = (store: Store, before: Millis) => Promise<boolean>;

/**
 * Each owner_id in the table, including those of removed owners. It skips along the primary key, and so avoids a scan.
 */
async function* ownersIn(db: Connection, table: "audit" | "tombstone"): AsyncGenerator<number> {
  for (let after = -1; ; ) {
    const next = db.selectFrom(table).select("owner_id").where("owner_id", ">", after).orderBy("owner_id").limit(1);
    const row = await next.executeTakeFirst();
    if (!row) return;
    after = row.owner_id;
    yield after;
  }
}

export const pruneAudit: Pruning = async (store, before) => {
  const engine = engineOf(store);
  let hasMore = false;
  for await (const ownerId of ownersIn(engine.reads, "audit")) {
    const old = (db: Connection) =>
      db
        .selectFrom("audit")
        .select("stamp")
        .where("owner_id", "=", ownerId)
        .where("stamp", "<", before * 1000);
    if (!(await old(engine.reads).limit(1).executeTakeFirst())) continue;
    hasMore = true;
    await engine.transaction((db) =>
      db.deleteFrom("audit").where("owner_id", "=", ownerId).where("stamp", "in", old(db).limit(SLICE)).execute(),
    );
  }
  return hasMore;
};

/** What each write changed is part of the audit trail, and is kept as long. */
export const pruneHistory: Pruning = async (store, before) => {
  const engine = engineOf(store);
  const old = await engine.scans
    .selectFrom("history")
    .select(["item_id", "changed_at"])
    .where("write_stamp", "<", before * 1000)
    .limit(SLICE)
    .execute();
  if (old.length > 0) await engine.transaction((db) => deleteRows({ engine, db }, "history", old));
  return old.length > 0;
};

/**
 * A tombstone is kept while the audit trail mentions its item, because it holds the item's name and says who may see
 * it.
 */
const UNAUDITED = sql<SqlBool>`not exists (select 1 from audit where audit.item_id = tombstone.item_id)
  and not exists (select 1 from audit where audit.other_id = tombstone.item_id)`;

export const pruneTombstones: Pruning = async (store, before) => {
  const engine = engineOf(store);
  let hasMore = false;
  for await (const ownerId of ownersIn(engine.reads, "tombstone")) {
    const old = await engine.scans
      .selectFrom("tombstone")
      .select("changed_at")
      .where("owner_id", "=", ownerId)
      .where("changed_at", "<", before * 1000)
      .where(UNAUDITED)
      .orderBy("changed_at")
      .limit(SLICE)
      .execute();
    const stamps = old.map(({ changed_at }) => changed_at);
    const newest = stamps.at(-1);
    if (newest === undefined) continue;
    hasMore = true;
    await engine.transaction(async (db) => {
      const owner = db.updateTable("owner").where("id", "=", ownerId).where("forgotten_until", "<", newest);
      await owner.set({ forgotten_until: newest }).execute();
      await db
        .deleteFrom("tombstone")
        .where("owner_id", "=", ownerId)
        .where(engine.among("changed_at", stamps))
        .execute();
    });
  }
  return hasMore;
};

/** Deleting a job also deletes its errors and its file, which may be large, so only a few jobs go at a time. */
async function pruneJobs(store: Store, isOld: ReturnType<typeof sql<SqlBool>>): Promise<boolean> {
  const engine = engineOf(store);
  const old = await engine.scans.selectFrom("job").select("id").where(isOld).limit(20).execute();
  const ids = old.map(({ id }) => id);
  if (ids.length === 0) return false;
  await engine.transaction((db) => db.deleteFrom("job").where(engine.among("id", ids)).where(isOld).execute());
  return true;
}

export const pruneJobsWithoutFile: Pruning = (store, before) =>
  pruneJobs(store, sql`state = 'created' and created_at < ${before}`);

/** Jobs of the `keptKinds` stay however old they are. */
export const pruneFinishedJobs =
  (keptKinds: readonly string[]): Pruning =>
  (store, before) =>
    pruneJobs(store, sql`finished_at < ${before} and kind not in (${sql.join(keptKinds)})`);
