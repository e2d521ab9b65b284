// Observations and false-positive votes. The item's own row keeps their totals.

import { sql } from "kysely";
import { newId } from "../../db/rows.ts";
import type { ItemRow } from "../../db/tables.ts";
import { notFound } from "../../values/errors.ts";
import { groupBy, type ItemRef, type Page } from "../../values/items.ts";
import { differences } from "../../values/terms/changes.ts";
import { DAY, type Millis, startOfDay, wholeSeconds } from "../../values/time.ts";
import { findItem, itemsWithIds, type VisibleItem, visible } from "../access/read-gate.ts";
import { type CallerScope, requireRole, type Scope, scanning } from "../access/scope.ts";
import { type CoreTx, coreWrite, note } from "../access/write-gate.ts";
import { editClaims, hashesInRef } from "../claims/edit.ts";
import { recordChanges } from "../items/history.ts";
import { listRows } from "../query/listing.ts";
import { unseal } from "../storage/database.ts";

const observationsOf = (scope: Scope, item: VisibleItem) =>
  unseal(scope).db.selectFrom("observation").where("item_id", "=", item.id);

const TOTAL = sql<number>`coalesce(sum(observation.count), 0)`;
const totals = [TOTAL.as("observations"), sql<Millis | null>`max(observed_at)`.as("last_observed")] as const;

/** The item is derived again, since an observation keeps its claims from ageing. */
async function setTotals(tx: CoreTx, ref: ItemRef, totals: Partial<ItemRow>): Promise<VisibleItem> {
  const { item } = await editClaims(tx, ref, async ({ entry }, before) => {
    Object.assign(entry.row, totals);
    entry.changed = true;
    const counts = (row: ItemRow) => ({ observations: row.observations, falsePositiveVotes: row.false_positives });
    await recordChanges(tx, before, differences(undefined, counts(before), counts(entry.row)));
  });
  return item;
}

/**
 * Runs `work` only if the user's observations are set to count. Any other user gets a normal answer, and changes
 * nothing.
 */
async function ifCounted(scope: CallerScope, ref: ItemRef, work: (tx: CoreTx, item: VisibleItem) => Promise<ItemRow>) {
  requireRole(scope, "editor");
  if (!scope.account.countsObservations) return findItem(scope, ref);
  return coreWrite(scope, async (tx) => work(tx, await findItem(tx, ref)));
}

export const addObservation = (scope: CallerScope, ref: ItemRef, count: number, time?: Millis) =>
  ifCounted(scope, ref, async (tx, item) => {
    const { account, owner } = scope;
    const observed_at = time ?? wholeSeconds(tx.now);
    const who = { owner_id: owner.id, account_id: account.id, organization_id: account.organization.id };
    const row = { item_id: item.id, id: await newId(tx), ...who, observed_at, count, hashes: hashesInRef(item, ref) };
    await tx.db.insertInto("observation").values(row).execute();
    note(tx, `count ${count}`);
    return setTotals(tx, ref, {
      observations: item.observations + count,
      last_observed: Math.max(item.last_observed ?? observed_at, observed_at),
    });
  });

/** Withdraws all of the caller's observations, or only the one with that id. An admin may withdraw anybody's by its id. */
export const withdrawObservations = (scope: CallerScope, ref: ItemRef, id?: number) =>
  coreWrite(scope, async (tx) => {
    const item = await findItem(tx, ref);
    let doomed = tx.db.deleteFrom("observation").where("item_id", "=", item.id);
    if (id !== undefined) doomed = doomed.where("id", "=", id);
    if (id === undefined || tx.role !== "admin") doomed = doomed.where("account_id", "=", tx.account.id);
    if ((await doomed.executeTakeFirst()).numDeletedRows)
      await setTotals(tx, ref, await observationsOf(tx, item).select(totals).executeTakeFirstOrThrow());
    else if (id !== undefined) throw notFound(`no observation of yours with the id ${id} on this ${item.type}.`);
  });

/** Newest first. */
export async function listObservations(scope: Scope, ref: ItemRef, page: Page) {
  const all = observationsOf(scanning(scope), await findItem(scope, ref));
  return listRows(
    all.select(["id", "account_id", "count", "observed_at"]).orderBy("observed_at", "desc").orderBy("id", "desc"),
    page,
  );
}

/** Everyone's observations, and those of the caller's organization. */
export async function countObservations(scope: CallerScope, ref: ItemRef) {
  const all = await findItem(scope, ref);
  const yours = await observationsOf(scanning(scope), all)
    .where("organization_id", "=", scope.account.organization.id)
    .select(totals)
    .executeTakeFirstOrThrow();
  return { all, yours };
}

/** The ten active indicators observed most since then, each with its observers, the busiest first. */
export async function mostObserved(scope: Scope, since: Millis) {
  const recent = unseal(scanning(scope))
    .db.selectFrom("observation")
    .where("observation.owner_id", "=", scope.owner.id)
    .where("observed_at", ">=", since)
    // A client east of UTC that sends no time zone is hours ahead, so one day of the future is allowed. Any more, and
    // an observation with a mistyped year would stay on the list for years.
    .where("observed_at", "<", Date.now() + DAY);
  const isListed = sql<boolean>`exists (select 1 from item
    where item.id = observation.item_id and item.active = 1 and ${visible(scope, "item")})`;
  const top = await recent
    .select("item_id")
    .groupBy("item_id")
    .having(isListed)
    .orderBy(TOTAL, "desc")
    .orderBy("item_id")
    .limit(10)
    .execute();
  const ids = top.map(({ item_id }) => item_id);
  const shares = await recent
    .where(unseal(scope).engine.among("item_id", ids))
    .select(["item_id", "account_id", TOTAL.as("count")])
    .groupBy(["item_id", "account_id"])
    .orderBy(TOTAL, "desc")
    .orderBy("account_id")
    .execute();
  const observers = groupBy(shares, ({ item_id }) => item_id);
  return (await itemsWithIds(scope, ids))
    .sort((one, other) => ids.indexOf(one.id) - ids.indexOf(other.id))
    .map((item) => ({ item, observers: observers.get(item.id) ?? [] }));
}

async function recountVotes(tx: CoreTx, ref: ItemRef, item: VisibleItem): Promise<ItemRow> {
  const votes = await tx.db
    .selectFrom("false_positive")
    .where("item_id", "=", item.id)
    .select([sql<number>`count(*)`.as("false_positives"), sql<Millis>`max(reported_at)`.as("last_false_positive")])
    .executeTakeFirstOrThrow();
  return setTotals(tx, ref, votes);
}

export async function countOwnVotes(scope: CallerScope, item: VisibleItem): Promise<number> {
  const votes = unseal(scope).db.selectFrom("false_positive").where("item_id", "=", item.id);
  return (await votes.where("account_id", "=", scope.account.id).select("day").execute()).length;
}

/** One vote for each user, indicator and day. */
export const reportFalsePositive = (scope: CallerScope, ref: ItemRef) =>
  ifCounted(scope, ref, async (tx, item) => {
    const { numInsertedOrUpdatedRows } = await tx.db
      .insertInto("false_positive")
      .values({
        item_id: item.id,
        account_id: scope.account.id,
        day: startOfDay(tx.now),
        reported_at: tx.now,
        hashes: hashesInRef(item, ref),
      })
      .onConflict((conflict) => conflict.doNothing())
      .executeTakeFirst();
    return numInsertedOrUpdatedRows ? recountVotes(tx, ref, item) : item;
  });

export const withdrawFalsePositives = (scope: CallerScope, ref: ItemRef) =>
  coreWrite(scope, async (tx) => {
    const item = await findItem(tx, ref);
    const { numDeletedRows } = await tx.db
      .deleteFrom("false_positive")
      .where("item_id", "=", item.id)
      .where("account_id", "=", tx.account.id)
      .executeTakeFirst();
    if (numDeletedRows) await recountVotes(tx, ref, item);
  });
