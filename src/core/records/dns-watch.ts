// The Hosts that the server resolves by itself. The items say which they are, and `dns_watch` only says when each is
// due.

import { type SqlBool, sql } from "kysely";
import { insertRows, updateRows } from "../../db/rows.ts";
import { Host } from "../../values/indicators/indicator-types.ts";
import { type Millis, type Stamp, wholeSeconds } from "../../values/time.ts";
import { lastWrite, tryItem, visible, visibleItems } from "../access/read-gate.ts";
import { type Scope, scanning } from "../access/scope.ts";
import { coreWrite } from "../access/write-gate.ts";
import { touchItems } from "../items/item-writes.ts";
import { engineOf, unseal } from "../storage/database.ts";
import type { Store } from "../storage/store.ts";
import { insertResolution, resolutionsOf } from "./resolutions.ts";

const isWatched = (scope: Scope) => sql<SqlBool>`item.type = ${Host.name} and item.active = 1
  and ${unseal(scope).engine.jsonText("item.fields", "dnsActive")} = 'true'`;

/** Adds the Hosts that changed after `since` to the timetable. Returns the stamp to pass as `since` the next time. */
export async function watchChangedHosts(scope: Scope, since: Stamp): Promise<Stamp> {
  const until = await lastWrite(scope);
  if (until === since) return until;
  const changed = visibleItems(scanning(scope)).where("changed_at", ">", since).where(isWatched(scope));
  const ids = (await changed.select("id").execute()).map(({ id }) => id);
  const { engine } = unseal(scope);
  for (let at = 0; at < ids.length; at += 2500) {
    await engine.transaction(async (db) => {
      // A Host may have been deleted since the scan.
      const held = db.selectFrom("item").where(engine.among("id", ids.slice(at, at + 2500)));
      const rows = await held.select(["id as item_id", sql<Millis>`0`.as("due_at")]).execute();
      await insertRows({ engine, db }, "dns_watch", rows, "nothing");
    });
  }
  return until;
}

/** Makes the Hosts due that are timed later than any can be, since the clock has stepped back. */
export async function bringForward(store: Store, latest: Millis): Promise<void> {
  const engine = engineOf(store);
  if (
    !(await engine.reads
      .selectFrom("dns_watch")
      .select("item_id")
      .where("due_at", ">", latest)
      .limit(1)
      .executeTakeFirst())
  )
    return;
  await engine.transaction((db) =>
    db.updateTable("dns_watch").set({ due_at: 0 }).where("due_at", ">", latest).execute(),
  );
}

/** The Hosts whose turn has come. Those that are no longer to be resolved leave the timetable. */
export async function dueHosts(scope: Scope, now: Millis, limit: number): Promise<{ id: number; name: string }[]> {
  const { engine } = unseal(scope);
  for (;;) {
    const due = await sql<{ id: number; name: string; watched: number }>`
      select item.id, item.name, case when ${isWatched(scope)} then 1 else 0 end as watched
      from dns_watch cross join item
      where due_at <= ${now} and item.id = dns_watch.item_id and ${visible(scope, "item")}
      order by due_at limit ${limit}`.execute(engine.scans);
    const ended = due.rows.filter(({ watched }) => !watched).map(({ id }) => id);
    if (ended.length === 0) return due.rows;
    await engine.transaction((db) => db.deleteFrom("dns_watch").where(engine.among("item_id", ended)).execute());
  }
}

export const reschedule = (scope: Scope, rows: { item_id: number; due_at: Millis }[]) =>
  unseal(scope).engine.transaction((db) =>
    updateRows({ engine: unseal(scope).engine, db }, "dns_watch", ["item_id"], rows),
  );

/** Stores an answer unless it repeats the Host's newest, so that its history lists the changes. */
export async function recordAnswer(scope: Scope, hostId: number, addresses: string[]): Promise<void> {
  const stored = await tryItem(scope, { kind: "indicator", id: hostId });
  if (!stored) return;
  const [newest] = (await resolutionsOf(scope, stored, { start: 0, limit: 1 })).rows;
  if (addresses.length === 0 || newest?.addresses.join() === addresses.toSorted().join()) return;
  await coreWrite(scope, async (tx) => {
    const host = await tryItem(tx, { kind: "indicator", id: hostId });
    if (!host) return;
    await insertResolution(tx, host, { time: wholeSeconds(tx.now), addresses });
    await touchItems(tx, [host]);
  });
}
