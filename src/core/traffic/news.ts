// What is kept in order to compare traffic and indicators, whichever of the two comes first.
import { sql } from "kysely";
import { insertRows } from "../../db/rows.ts";
import type { Millis, Stamp } from "../../values/time.ts";
import { scanning } from "../access/scope.ts";
import { inCore, type Tx } from "../access/write-gate.ts";
import { clockMillis } from "../storage/clock.ts";
import { engineOf, type Transaction, unseal } from "../storage/database.ts";
import type { Store } from "../storage/store.ts";
import type { Network } from "./access.ts";

export async function ownersWithTraffic(store: Store): Promise<number[]> {
  const hasPage = sql<boolean>`exists (select 1 from traffic_page where traffic_page.owner_id = owner.id)`;
  return (await engineOf(store).reads.selectFrom("owner").select("id").where(hasPage).execute()).map(({ id }) => id);
}

/** The organizations with uploads that have yet to be checked, and how long the first and the last have waited. */
export function waitingNews(store: Store) {
  const engine = engineOf(store);
  return engine.reads
    .selectFrom("traffic_news")
    .select("owner_id as ownerId")
    .select(sql<Millis>`${clockMillis(engine)} - min(sent_at)`.as("firstAge"))
    .select(sql<Millis>`${clockMillis(engine)} - max(sent_at)`.as("lastAge"))
    .groupBy("owner_id")
    .execute();
}

/** The uploads that are waiting now, oldest first. An indicator with a higher id than an upload came after it. */
export async function* newsOf(network: Network) {
  const all = unseal(scanning(network)).db.selectFrom("traffic_news").where("owner_id", "=", network.owner.id);
  for (const { id } of await all.select("id").orderBy("id").execute()) {
    const row = await all.select(["run", "since", "contacted"]).where("id", "=", id).executeTakeFirst();
    if (row) yield { id, run: row.run, since: row.since, values: row.contacted.split("\n") };
  }
}

export async function dropNews(tx: Transaction, id: number): Promise<void> {
  await unseal(tx).db.deleteFrom("traffic_news").where("id", "=", id).execute();
}

/** Those of the indicators about whose traffic the organization has never been told. */
export async function unmatched<T extends { id: number }>(network: Network, items: readonly T[]): Promise<T[]> {
  if (items.length === 0) return [];
  const [{ db, engine }, ids] = [unseal(scanning(network)), items.map(({ id }) => id)];
  const matches = db.selectFrom("traffic_match").select("item_id").where("owner_id", "=", network.owner.id);
  const told = new Set((await matches.where(engine.among("item_id", ids)).execute()).map(({ item_id }) => item_id));
  return items.filter(({ id }) => !told.has(id));
}

export async function saveMatches(tx: Network & Tx, items: readonly { id: number }[]): Promise<void> {
  const rows = items.map(({ id }) => ({ owner_id: tx.owner.id, item_id: id }));
  await insertRows(inCore(tx), "traffic_match", rows, "nothing");
}

/** The owners whose arrivals are checked under this name. */
export async function followedOwners(network: Network, follower: string): Promise<number[]> {
  const cursors = unseal(network).db.selectFrom("arrival_cursor").select("owner_id").where("follower", "=", follower);
  return (await cursors.execute()).map(({ owner_id }) => owner_id);
}

/** As `startFollowing`, for any owner and from any of its stamps. */
export async function followOwner(tx: Transaction, owner_id: number, follower: string, stamp: Stamp): Promise<void> {
  await insertRows(unseal(tx), "arrival_cursor", [{ owner_id, follower, stamp }], "nothing");
}
