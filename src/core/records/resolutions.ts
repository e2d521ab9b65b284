// The addresses that a Host resolved to, and when.

import { sql } from "kysely";
import { insertRows } from "../../db/rows.ts";
import type { ItemRow } from "../../db/tables.ts";
import { Address } from "../../values/indicators/indicator-types.ts";
import { groupBy, type ItemRef, type Page, type Paged } from "../../values/items.ts";
import type { Millis } from "../../values/time.ts";
import { type Condition, findItem, type Visible, visibleItems } from "../access/read-gate.ts";
import { type Scope, scanning } from "../access/scope.ts";
import { type CoreTx, coreWrite, note } from "../access/write-gate.ts";
import { type DescribedItem, described } from "../items/indicators.ts";
import { editItem } from "../items/item-writes.ts";
import { listRows } from "../query/listing.ts";
import { unseal } from "../storage/database.ts";

export interface Resolution {
  time: Millis;
  /** In their canonical form. */
  addresses: string[];
}

/** Newest first. */
export async function resolutionsOf(scope: Scope, host: Visible, page: Page): Promise<Paged<Resolution>> {
  const all = unseal(scanning(scope)).db.selectFrom("resolution").where("item_id", "=", host.id);
  const times = unseal(scanning(scope)).db.selectFrom(all.select("resolved_at").distinct().as("times"));
  const { total, rows } = await listRows(times.select("resolved_at").orderBy("resolved_at", "desc"), page);
  const wanted = rows.map(({ resolved_at }) => resolved_at);
  const found = await all
    .where(unseal(scope).engine.among("resolved_at", wanted))
    .selectAll()
    .orderBy("address")
    .execute();
  const byTime = groupBy(found, ({ resolved_at }) => resolved_at);
  return {
    total,
    rows: wanted.map((time) => ({ time, addresses: byTime.get(time)?.map((row) => row.address) ?? [] })),
  };
}

/** Those of the addresses that are indicators which the reader can see. */
export async function addressIndicators(scope: Scope, addresses: string[]): Promise<Map<string, DescribedItem>> {
  const keyed = sql<number>`(select item_id from item_key
    where owner_id = ${scope.owner.id} and ${unseal(scope).engine.among("key", addresses)} and type = ${Address.name})`;
  const items = visibleItems(scanning(scope)).where("item.id", "in", keyed).select(described(scope));
  return new Map((await items.execute()).map((item) => [item.name, item]));
}

export const resolvedTo = (address: string): Condition =>
  sql`item.id in (select item_id from resolution where address = ${address})`;

/** Stores a resolution. An address that is stored already for that time is skipped. */
export async function insertResolution(tx: CoreTx, host: ItemRow, { time, addresses }: Resolution): Promise<void> {
  const rows = addresses.map((address) => ({ item_id: host.id, resolved_at: time, address }));
  await insertRows(tx, "resolution", rows, "nothing");
  note(tx, addresses.join(", "));
}

export const addResolution = (scope: Scope, ref: ItemRef, resolution: Resolution) =>
  coreWrite(scope, async (tx) => {
    const host = await findItem(tx, ref);
    await insertResolution(tx, host, resolution);
    await editItem(tx, host);
  });

/** Deletes the Host's resolution of that time, or all of them. */
export const deleteResolutions = (scope: Scope, ref: ItemRef, time?: Millis) =>
  coreWrite(scope, async (tx) => {
    const host = await findItem(tx, ref);
    const all = tx.db.deleteFrom("resolution").where("item_id", "=", host.id);
    const { numDeletedRows } = await (time === undefined
      ? all
      : all.where("resolved_at", "=", time)
    ).executeTakeFirst();
    if (numDeletedRows) await editItem(tx, host);
  });
