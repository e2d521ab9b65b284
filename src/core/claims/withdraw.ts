// Undo, expiry, and a value that leaves its feed. Each changes some claims and derives their items again, a chunk of
// items at a time.

import { sql } from "kysely";
import { deleteRows, type Writer } from "../../db/rows.ts";
import type { ItemRow } from "../../db/tables.ts";
import { MINUTE, type Millis, type Stamp } from "../../values/time.ts";
import type { Scope } from "../access/scope.ts";
import { scanning } from "../access/scope.ts";
import { type CoreTx, inCore, type Tx } from "../access/write-gate.ts";
import { LINK_KEY } from "../items/links.ts";
import { clockMillis } from "../storage/clock.ts";
import { engineOf, unseal } from "../storage/database.ts";
import type { Store } from "../storage/store.ts";
import { rejoinUncorrected } from "./corrections.ts";
import { isFromEarlierRun, isFromThisRun } from "./drafts/by-source.ts";
import { CHUNK_SIZE, defaultWriteOptions } from "./drafts/options.ts";
import { reviseItems } from "./edit.ts";
import { dropStaleOriginals, staleOriginals, undoOriginals } from "./originals/keep.ts";
import { endStaleMispRecords, staleMispRecords, undoMispRecords } from "./originals/misp-records.ts";
import { isListed } from "./rules/claim.ts";
import { shareAHash } from "./rules/hashes.ts";
import { afterLoss } from "./split.ts";
import { flush } from "./storage/flush.ts";
import { applyVersions } from "./versions.ts";
import { WorkingSet } from "./working-set.ts";

const idsIn = (claims: readonly { item_id: number }[]) => [...new Set(claims.map(({ item_id }) => item_id))];

export interface UndoStep {
  deleted: ItemRow[];
  kept: ItemRow[];
  /** Nothing of the source is left. */
  isComplete: boolean;
}

/** Takes back a chunk of the source's retractions and newer versions, so that what they outdated counts again. */
async function undoVersions(tx: CoreTx, sourceId: number): Promise<boolean> {
  const own = tx.db.selectFrom("origin").select(["owner_id", "origin", "source_id"]).where("source_id", "=", sourceId);
  const rows = await own.limit(CHUNK_SIZE).execute();
  await deleteRows(tx, "origin", rows);
  const set = new WorkingSet(tx, defaultWriteOptions);
  await applyVersions(
    set,
    rows.map(({ origin }) => origin),
  );
  await flush(set);
  return rows.length > 0;
}

// The literal lets both planners see that the partial index on the source fits.
const linksOf = ({ db }: Writer, sourceId: number) =>
  db.selectFrom("link").where(sql<boolean>`source_id <> 0`).where("source_id", "=", sourceId);

async function dropLinks(tx: CoreTx, links: ReturnType<typeof linksOf>): Promise<boolean> {
  const rows = await links.select(LINK_KEY).limit(CHUNK_SIZE).execute();
  await deleteRows(tx, "link", rows);
  return rows.length > 0;
}

/** Takes back the next chunk of all that a source said. What is left is what there would have been without it. */
export async function undoChunk(writing: Tx, sourceId: number): Promise<UndoStep> {
  const tx = inCore(writing);
  // An older version comes back to life before the newer one goes, so that a value in both never leaves a list.
  if (
    (await undoVersions(tx, sourceId)) ||
    (await undoOriginals(tx, sourceId)) ||
    (await undoMispRecords(tx, sourceId))
  )
    return { deleted: [], kept: [], isComplete: false };
  const own = tx.db.selectFrom("claim").select("item_id").where("source_id", "=", sourceId).orderBy("item_id");
  const ids = idsIn(await own.limit(CHUNK_SIZE).execute());
  if (ids.length === 0) return { deleted: [], kept: [], isComplete: !(await dropLinks(tx, linksOf(tx, sourceId))) };
  const set = await reviseItems(tx, ids, (entry, set) => {
    entry.claims = entry.claims.filter(({ speaker }) => speaker.id !== sourceId);
    entry.row.last_modified = tx.now;
    afterLoss(set, entry);
  });
  await rejoinUncorrected(tx, set.claimed);
  const entries = ids.flatMap((id) => set.byId.get(id) ?? []);
  const deleted = entries.flatMap(({ gone, stored }) => (gone && stored ? stored.row : []));
  return { deleted, kept: entries.filter(({ gone }) => !gone).map(({ row }) => row), isComplete: false };
}

/** The next items after `afterId` on which a feed has a claim that this run neither renewed nor found ended. */
export async function staleItems(scope: Scope, sourceId: number, runId: number, afterId: number): Promise<number[]> {
  const claims = unseal(scope).engine.scans.selectFrom("claim").select("item_id").where("source_id", "=", sourceId);
  const stale = claims.where("item_id", ">", afterId).where("withdrawn", "=", 0).where("run_id", "<>", runId);
  return idsIn(await stale.orderBy("item_id").limit(CHUNK_SIZE).execute());
}

/**
 * Where the run said something else of an item, the feed's earlier claim is dropped. Where it said nothing, that
 * claim ends. Gives the number of indicators that have left the feed.
 */
export async function withdrawStale(
  writing: Tx,
  sourceId: number,
  runId: number,
  ids: readonly number[],
): Promise<number> {
  let left = 0;
  await reviseItems(inCore(writing), ids, (entry, set) => {
    const stale = entry.claims.filter((claim) => isFromEarlierRun(claim, { id: sourceId, runId }));
    const current = entry.claims.filter((claim) => isFromThisRun(claim, { id: sourceId, runId }));
    // A File may be listed under one hash and no longer under another.
    const corrected = stale.filter((claim) => current.some((one) => shareAHash(one, claim)));
    if (
      entry.row.kind === "indicator" &&
      current.length === 0 &&
      stale.some((claim) => isListed(claim) && (claim.live || claim.outdated))
    )
      left++;
    for (const claim of stale) claim.withdrawn = true;
    if (corrected.length === 0) return;
    entry.claims = entry.claims.filter((claim) => !corrected.includes(claim));
    afterLoss(set, entry);
    entry.changed = false;
  });
  return left;
}

/** A feed's link lasts as long as the claim that gave it. That claim has gone if a later run has replaced it. */
function staleLinks(scope: Scope, sourceId: number, runId: number) {
  const hashes = sql`(case when link.given_by = link.from_id then link.from_hashes else link.to_hashes end)`;
  const hasLostItsClaim = sql<boolean>`not exists (select 1 from claim
    where claim.item_id = link.given_by and claim.source_id = ${sourceId} and claim.run_id = link.run_id
      and claim.role is null and (claim.hashes = 0 or (claim.hashes & ${hashes}) <> 0))`;
  return linksOf(unseal(scanning(scope)), sourceId)
    .where("run_id", "<>", runId)
    .where(hasLostItsClaim);
}

export async function hasStaleLinks(scope: Scope, sourceId: number, runId: number): Promise<boolean> {
  const reader = unseal(scanning(scope));
  return Boolean(
    (await staleLinks(scope, sourceId, runId).select("from_id").limit(1).executeTakeFirst()) ??
      (await staleOriginals(reader, sourceId, runId).limit(1).executeTakeFirst()) ??
      (await staleMispRecords(reader, sourceId, runId).limit(1).executeTakeFirst()),
  );
}

export async function withdrawStaleLinks(tx: Tx, sourceId: number, runId: number): Promise<boolean> {
  const hadLinks = await dropLinks(inCore(tx), staleLinks(tx, sourceId, runId));
  const hadRecords = await endStaleMispRecords(inCore(tx), sourceId, runId);
  return (await dropStaleOriginals(inCore(tx), sourceId, runId)) || hadLinks || hadRecords;
}

export interface Renewal {
  sourceId: number;
  /** The run whose claims are renewed. They stay that run's. */
  runId: number;
  /** When that run, or the last renewal, began. Only times that the server gave since then are moved. */
  since: Millis;
  /** The feed's own expiry, if it has one. */
  expires?: number;
}

/**
 * A later end changes nothing about an item whose claim is live, until readers are due to be told of it, which is
 * halfway through the validity that they were last sent. So such claims are only moved on and made due by then, in one
 * statement. Gives the items that are left to be derived.
 */
async function renewInPlace(
  tx: CoreTx,
  { sourceId, runId, since, expires }: Renewal,
  ids: number[],
): Promise<number[]> {
  const halfway = sql`(select case when item.valid_until is not null and item.changed_at / 1000 > ${tx.now + MINUTE} then 0
    else (item.changed_at / 1000 + item.valid_until) / 2 end from item where item.id = claim.item_id)`;
  const isOwn = sql`source_id = ${sourceId} and run_id = ${runId}`;
  const { rows } = await sql<{ item_id: number }>`select distinct item_id from claim
    where ${tx.engine.among("item_id", ids)} and ${isOwn} and (live = 0 or due_at <= ${tx.now} or ${halfway} <= ${tx.now})`.execute(
    tx.db,
  );
  const left = new Set(idsIn(rows));
  const expiresAt =
    expires === undefined
      ? sql`expires_at`
      : sql`case when expires_at >= ${since + expires} then ${tx.now + expires} else expires_at end`;
  await sql`update claim set
      last_seen = case when last_seen >= ${since} and last_seen < ${tx.now} then ${tx.now} else last_seen end,
      expires_at = ${expiresAt},
      due_at = case when ${halfway} < due_at then ${halfway} else due_at end
    where ${tx.engine.among(
      "item_id",
      ids.filter((id) => !left.has(id)),
    )} and ${isOwn}`.execute(tx.db);
  return [...left];
}

/**
 * Renews a chunk of a feed's claims without reading its file, for an answer that has not changed. Gives the id to go
 * on after, or undefined at the end. A date that the file itself gave stays as it is.
 */
export async function renewClaims(writing: Tx, renewal: Renewal, afterId: number): Promise<number | undefined> {
  const [tx, { sourceId, runId, since, expires }] = [inCore(writing), renewal];
  const own = tx.db.selectFrom("claim").select("item_id").where("source_id", "=", sourceId).where("run_id", "=", runId);
  const ids = idsIn(await own.where("item_id", ">", afterId).orderBy("item_id").limit(CHUNK_SIZE).execute());
  const needDeriving = await renewInPlace(tx, renewal, ids);
  await reviseItems(tx, needDeriving, ({ claims }) => {
    for (const claim of claims.filter((one) => one.speaker.id === sourceId && one.runId === runId)) {
      if (claim.lastSeen >= since) claim.lastSeen = Math.max(claim.lastSeen, tx.now);
      if (expires !== undefined && claim.expiresAt !== undefined && claim.expiresAt >= since + expires)
        claim.expiresAt = tx.now + expires;
    }
  });
  return ids.at(-1);
}

/** The same rule as `waitsForRun`, so that the claims that it holds are not derived again at every look. */
const WAITS_FOR_RUN = sql<boolean>`claim.live = 1 and exists (select 1 from feed
  where feed.id = claim.source_id and feed.paused = 0 and feed.next_run_at <= claim.due_at)`;

/**
 * A chunk of the items, in any other owner than those given, on which a claim is due to end or to begin. The last to
 * come due are first, so that a few claims do not wait until a million have ended.
 */
export function dueItems(store: Store, exceptIn: number[]): Promise<{ item_id: number; owner_id: number }[]> {
  const engine = engineOf(store);
  const ownerId = sql<number>`(select owner_id from item where item.id = claim.item_id)`;
  return engine.scans
    .selectFrom("claim")
    .select(["item_id", ownerId.as("owner_id")])
    .where("due_at", "<=", clockMillis(engine))
    .where(sql<boolean>`not (${WAITS_FOR_RUN})`)
    .$if(exceptIn.length > 0, (claims) => claims.where(ownerId, "not in", exceptIn))
    .orderBy("due_at", "desc")
    .limit(CHUNK_SIZE)
    .execute();
}

/** Derives the items again as of now, which ends or begins the claims whose time has come. */
export async function refreshItems(tx: Tx, ids: readonly number[]): Promise<void> {
  await reviseItems(inCore(tx), ids, () => {});
}

/** Derives again a chunk of the items that last changed between two stamps. Gives the stamp to go on after, if any. */
export async function refreshChanged(tx: Tx, after: Stamp, until: Stamp): Promise<Stamp | undefined> {
  const changed = inCore(tx)
    .db.selectFrom("item")
    .select(["id", "changed_at", "kind"])
    .where("owner_id", "=", tx.owner.id);
  const items = await changed
    .where("changed_at", ">", after)
    .where("changed_at", "<=", until)
    .orderBy("changed_at")
    .limit(CHUNK_SIZE)
    .execute();
  await refreshItems(
    tx,
    items.flatMap(({ id, kind }) => (kind === "indicator" ? id : [])),
  );
  return items.at(-1)?.changed_at;
}
