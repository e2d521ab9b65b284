// How far each follower has checked an owner's writes, and what has changed since. Ingest does no work for this.
import { type SqlBool, sql } from "kysely";
import type { ItemRow } from "../../db/tables.ts";
import type { Millis, Stamp } from "../../values/time.ts";
import { type Condition, type Visible, visibleItems } from "../access/read-gate.ts";
import { inSnapshot, type Scope, scanning } from "../access/scope.ts";
import { inCore, type Tx } from "../access/write-gate.ts";
import { clockMillis } from "../storage/clock.ts";
import { engineOf, type Transaction, unseal } from "../storage/database.ts";
import type { Store } from "../storage/store.ts";

/** Has the follower check what is written from this write on. It changes nothing for one that is following already. */
export async function startFollowing(tx: Tx, follower: string): Promise<void> {
  const { db, ledger } = inCore(tx);
  await db
    .insertInto("arrival_cursor")
    .values({ owner_id: tx.owner.id, follower, stamp: ledger.firstStamp })
    .onConflict((conflict) => conflict.doNothing())
    .execute();
}

export async function stopFollowing(tx: Transaction, ownerId: number, follower: string): Promise<void> {
  const cursors = unseal(tx).db.deleteFrom("arrival_cursor");
  await cursors.where("owner_id", "=", ownerId).where("follower", "=", follower).execute();
}

export async function saveChecked(tx: Transaction, ownerId: number, follower: string, stamp: Stamp): Promise<void> {
  const cursors = unseal(tx).db.updateTable("arrival_cursor").set({ stamp }).where("stamp", "<", stamp);
  await cursors.where("owner_id", "=", ownerId).where("follower", "=", follower).execute();
}

/** The followers whose owners have been written to since their last check, with the first and last of those writes. */
export function followersBehind(store: Store) {
  const engine = engineOf(store);
  const first = sql<Stamp | null>`(select audit.stamp from audit
    where audit.owner_id = owner.id and audit.stamp > arrival_cursor.stamp order by audit.stamp limit 1)`;
  return engine.reads
    .selectFrom("arrival_cursor")
    .innerJoin("owner", "owner.id", "arrival_cursor.owner_id")
    .whereRef("owner.last_write", ">", "arrival_cursor.stamp")
    .select(["owner_id as ownerId", "follower", "stamp as after", "last_write as until"])
    .select([first.as("first"), clockMillis(engine).as("now")])
    .execute();
}

/** The owner's jobs of these kinds that have begun, and had not ended before that time. */
export function jobsUnderWaySince(scope: Scope, kinds: readonly string[], since: Millis) {
  return unseal(scanning(scope))
    .db.selectFrom("job")
    .select(["id", "kind", "created_at", "finished_at"])
    .where("owner_id", "=", scope.owner.id)
    .where("kind", "in", kinds)
    .where(sql<SqlBool>`(state = 'running' or finished_at >= ${since})`)
    .orderBy("position")
    .execute();
}

/** For each of the items that one of these imports or feed runs has named, the id of that run. */
export async function runsThatNamed(scope: Scope, ids: readonly number[], runIds: readonly number[]) {
  if (ids.length === 0 || runIds.length === 0) return [];
  const { db, engine } = unseal(scanning(scope));
  const claims = db.selectFrom("claim").select(["item_id", "run_id"]).where(engine.among("item_id", ids));
  return claims.where(engine.among("run_id", runIds)).execute();
}

const COLUMNS = ["id", "changed_at", "date_added", "type", "name", "active", "verdict", "level", "private_to"] as const;

export type Arrived = Visible<Pick<ItemRow, (typeof COLUMNS)[number]>>;

export interface Span {
  after: Stamp;
  until: Stamp;
}

const CHUNK = 5000;

/** The items of these kinds that last changed within the span and meet the conditions, in the order of their changes. */
export async function* changedWithin(
  reader: Scope,
  { after, until }: Span,
  kinds: readonly ItemRow["kind"][],
  conditions: readonly Condition[] = [],
): AsyncGenerator<Arrived[]> {
  for (let from = after; ; ) {
    const rows = await inSnapshot(reader, async (scope) => {
      const { engine, db } = unseal(scope);
      await engine.preferIndexOrder(db);
      // The concatenation keeps the planner off the index by kind, which would have to sort.
      const all = [sql`item.kind || '' in (${sql.join(kinds)})`, ...conditions];
      return visibleItems(scope)
        .where("item.changed_at", ">", from)
        .where("item.changed_at", "<=", until)
        .where(sql<SqlBool>`(${sql.join(all, sql`) and (`)})`)
        .select(COLUMNS)
        .orderBy("item.changed_at")
        .limit(CHUNK)
        .execute();
    });
    if (rows.length > 0) yield rows;
    if (rows.length < CHUNK) return;
    from = rows.at(-1)?.changed_at ?? until;
  }
}
