// Who vouches for an indicator, and what follows when they stop.

import { sql } from "kysely";
import { updateRows } from "../../db/rows.ts";
import type { ClaimRow, ItemRow, SourceKind } from "../../db/tables.ts";
import type { ItemRef } from "../../values/items.ts";
import type { Millis } from "../../values/time.ts";
import { shownName } from "../access/anonymity.ts";
import { type Condition, findItem, itemsWithIds } from "../access/read-gate.ts";
import type { Scope } from "../access/scope.ts";
import { inCore, type Tx } from "../access/write-gate.ts";
import { updateItems } from "../items/item-writes.ts";
import { engineOf, type Transaction, unseal } from "../storage/database.ts";
import type { Store } from "../storage/store.ts";
import { CHUNK_SIZE } from "./options.ts";

export interface Claim {
  /** That of the user, the import or the feed. */
  id: number;
  kind: SourceKind;
  name: string;
  live: boolean;
  firstSeen: Millis;
  lastSeen: Millis;
  expiresAt?: Millis;
}

/** Oldest first. */
export async function claimsOn(scope: Scope, ref: ItemRef): Promise<Claim[]> {
  const item = await findItem(scope, ref);
  const rows = await unseal(scope)
    .db.selectFrom("claim")
    .innerJoin("source", "source.id", "claim.source_id")
    .where("claim.item_id", "=", item.id)
    .select(["source.id", "source.kind", "source.name", "live", "first_seen", "last_seen", "expires_at"])
    .orderBy("first_seen")
    .orderBy("source.id")
    .execute();
  return rows.map(({ live, first_seen, last_seen, expires_at, ...source }) => ({
    ...source,
    name: source.kind === "user" ? shownName(scope, source.name) : source.name,
    live: live === 1,
    firstSeen: first_seen,
    lastSeen: last_seen,
    expiresAt: expires_at ?? undefined,
  }));
}

/** The items that a source claims, or did. */
export const claimedBy = (sourceId: number): Condition =>
  sql`item.id in (select item_id from claim where source_id = ${sourceId})`;

export async function addSource(writing: Tx, id: number, kind: SourceKind, name: string): Promise<void> {
  const tx = inCore(writing);
  await tx.db.insertInto("source").values({ id, owner_id: tx.owner.id, kind, name, created_at: tx.now }).execute();
}

/** The item as it is once nobody vouches for it. */
export const unvouched = (item: ItemRow, now: Millis): ItemRow =>
  item.kind === "indicator" && item.active && !item.active_locked ? { ...item, active: 0, last_modified: now } : item;

/** Ends claims, and turns inactive what is left with no live one. Gives how many were on indicators. */
export async function endClaims(writing: Tx, claims: Pick<ClaimRow, "item_id" | "source_id">[]): Promise<number> {
  const tx = inCore(writing);
  const ended = claims.map(({ item_id, source_id }) => ({ item_id, source_id, live: 0 as const }));
  await updateRows(tx, "claim", ["item_id", "source_id"], ended);
  const ids = claims.map(({ item_id }) => item_id);
  const live = await tx.db
    .selectFrom("claim")
    .select("item_id")
    .where(tx.engine.among("item_id", ids))
    .where("live", "=", 1)
    .execute();
  const vouchedFor = new Set(live.map(({ item_id }) => item_id));
  const items = await itemsWithIds(tx, ids);
  const edits = items
    .filter(({ id }) => !vouchedFor.has(id))
    .map((before) => ({ before, after: unvouched(before, tx.now) }));
  await updateItems(
    tx,
    edits.filter(({ before, after }) => before !== after),
  );
  return items.filter(({ kind }) => kind === "indicator").length;
}

/** The next chunk of a source's live claims that a run did not renew. */
export function staleClaims(scope: Scope, sourceId: number, runId: number, afterItem: number) {
  const { engine } = unseal(scope);
  return engine.scans
    .selectFrom("claim")
    .select(["item_id", "source_id"])
    .where("source_id", "=", sourceId)
    .where("item_id", ">", afterItem)
    .where("live", "=", 1)
    .where("run_id", "<>", runId)
    .orderBy("item_id")
    .limit(CHUNK_SIZE)
    .execute();
}

export interface DueClaim extends Pick<ClaimRow, "item_id" | "source_id"> {
  owner_id: number;
}

/** A chunk of the claims, in any owner, whose time has come. */
export const dueClaims = (store: Store): Promise<DueClaim[]> =>
  engineOf(store)
    .scans.selectFrom("claim")
    .select((eb) => [
      "item_id",
      "source_id",
      eb.selectFrom("item").select("owner_id").whereRef("item.id", "=", "claim.item_id").as("owner_id"),
    ])
    // As literals, or the planner cannot tell that the partial index fits.
    .where((eb) => eb("live", "=", eb.lit(1)))
    .where("expires_at", "<=", Date.now())
    .limit(CHUNK_SIZE)
    .$castTo<DueClaim>()
    .execute();

/** Looks again under the lock, since a run may have renewed a claim meanwhile. Gives how many it ended. */
export async function expireClaims(writing: Tx, due: DueClaim[]): Promise<number> {
  const tx = inCore(writing);
  const claims = await tx.db
    .selectFrom("claim")
    .selectAll()
    .where(
      tx.engine.among(
        "item_id",
        due.map(({ item_id }) => item_id),
      ),
    )
    .execute();
  const expired = claims.filter(({ live, expires_at }) => live && expires_at !== null && expires_at <= tx.now);
  if (expired.length > 0) await endClaims(tx, expired);
  return expired.length;
}

/** A user is a source in every owner, under the id of their account. */
export async function addUserSource(tx: Transaction, id: number, name: string): Promise<void> {
  await unseal(tx).db.insertInto("source").values({ id, kind: "user", name, created_at: Date.now() }).execute();
}

export async function renameSource(tx: Tx, id: number, name: string): Promise<void> {
  await unseal(tx)
    .db.updateTable("source")
    .set({ name })
    .where("id", "=", id)
    .where("owner_id", "=", tx.owner.id)
    .execute();
}

/** Call it once the source has no claims left. */
export async function removeSource(tx: Tx, id: number): Promise<void> {
  await unseal(tx).db.deleteFrom("source").where("id", "=", id).where("owner_id", "=", tx.owner.id).execute();
}
