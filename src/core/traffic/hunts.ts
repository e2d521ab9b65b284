// The hits of a hunt, kept as observations. Anybody who may see an indicator sees their count, but their clients and
// sensors are traffic, and belong to the organization whose logs were read.
import { sql } from "kysely";
import { insertRows } from "../../db/rows.ts";
import { groupBy, type ItemRef, type Page } from "../../values/items.ts";
import { type Millis, wholeSeconds } from "../../values/time.ts";
import type { Owner } from "../access/directory.ts";
import { findItem, itemsWithIds } from "../access/read-gate.ts";
import { type CallerScope, type Scope, scanning } from "../access/scope.ts";
import { coreWrite, note } from "../access/write-gate.ts";
import { hashesInRef, reviseItems } from "../claims/edit.ts";
import { listRows } from "../query/listing.ts";
import { unseal } from "../storage/database.ts";
import { type Network, rememberedSince } from "./access.ts";

export interface RecordedHit {
  itemId: number;
  /** Stands for the line. A hit with the mark and the indicator of an earlier one is not recorded. */
  mark: string;
  /** Another mark that an earlier hit on the same line may have. */
  sameAs?: string;
  time?: Millis;
  client?: string;
}

/** Records the hits on the visible indicators of this owner, and says how many of them were new. */
export function recordHits(
  scope: CallerScope,
  network: Owner,
  sensor: string | undefined,
  hits: readonly RecordedHit[],
) {
  return coreWrite(scope, async (tx) => {
    const { db, engine, account, owner, now } = tx;
    const items = await itemsWithIds(tx, [...new Set(hits.map(({ itemId }) => itemId))]);
    const indicators = new Map(items.filter(({ kind }) => kind === "indicator").map((item) => [item.id, item]));
    const earlier = await db
      .selectFrom("observation")
      .select(["item_id", "line_mark"])
      .where(engine.among("line_mark", [...new Set(hits.flatMap(({ mark, sameAs = mark }) => [mark, sameAs]))]))
      // The sum keeps the planner on the index by line.
      .where(sql<boolean>`network_id + 0 = ${network.id}`)
      .execute();
    const known = new Set(earlier.map(({ item_id, line_mark }) => `${item_id} ${line_mark}`));
    const fresh = hits.flatMap((hit) => {
      const [item, key] = [indicators.get(hit.itemId), `${hit.itemId} ${hit.mark}`];
      if (!item || known.has(key) || (hit.sameAs && known.has(`${hit.itemId} ${hit.sameAs}`))) return [];
      known.add(key);
      return { item, hit };
    });
    const [ids, remembered] = [await engine.newIds(db, fresh.length), rememberedSince(tx) * 1000];
    const who = { owner_id: owner.id, account_id: account.id, organization_id: account.organization.id };
    const rows = fresh.map(({ item, hit: { mark, time = now, client } }, index) => ({
      item_id: item.id,
      id: ids[index] ?? 0,
      ...who,
      // A time in the future, from a wrong clock or zone, would keep the indicator from ageing.
      observed_at: wholeSeconds(Math.min(time, now)),
      count: 1,
      hashes: hashesInRef(item, { id: item.id }),
      network_id: network.id,
      client: (time >= remembered && client) || null,
      sensor: sensor ?? null,
      line_mark: mark,
    }));
    await insertRows(tx, "observation", rows);
    for (const item of indicators.values()) tx.ledger.mention(item);
    note(tx, `count ${rows.length}`);
    const byItem = groupBy(rows, ({ item_id }) => item_id);
    // The items are derived again, since an observation keeps their claims from ageing.
    await reviseItems(tx, [...byItem.keys()], (entry) => {
      for (const { observed_at } of byItem.get(entry.row.id) ?? []) {
        entry.row.observations++;
        entry.row.last_observed = Math.max(entry.row.last_observed ?? observed_at, observed_at);
      }
      entry.changed = true;
    });
    return rows.length;
  });
}

/** What hunts of this network's logs have recorded on an indicator, summed by client and sensor, the latest first. */
export async function recordedHits(scope: Scope, network: Network, ref: ItemRef, page: Page) {
  const [item, { db }] = [await findItem(scope, ref), unseal(scanning(scope))];
  const client = sql<string | null>`case when observed_at >= ${rememberedSince(network) * 1000} then client end`;
  const hits = db
    .selectFrom("observation")
    .where("item_id", "=", item.id)
    .where("network_id", "=", network.owner.id)
    .select([client.as("client"), "sensor", "count", "observed_at"]);
  const sums = db
    .selectFrom(hits.as("hits"))
    .select(["client", "sensor", sql<number>`sum(count)`.as("count")])
    .select([sql<Millis>`min(observed_at)`.as("first"), sql<Millis>`max(observed_at)`.as("last")])
    .groupBy(["client", "sensor"]);
  const inOrder = sql`coalesce(client, ''), coalesce(sensor, '')`;
  return listRows(db.selectFrom(sums.as("sums")).selectAll().orderBy("last", "desc").orderBy(inOrder), page);
}
