// How long the claims of files and feeds last, by the type of the indicator.
import { sql } from "kysely";
import type { Scope } from "../access/scope.ts";
import { inCore, type Tx } from "../access/write-gate.ts";
import { selectedItems } from "../query/listing.ts";
import { unseal } from "../storage/database.ts";
import { CHUNK_SIZE } from "./drafts/options.ts";
import { lifetimesOfOwner } from "./storage/load.ts";
import { refreshItems } from "./withdraw.ts";

/** By type name, in milliseconds. A type that is not here does not age. */
export const lifetimesOf = (scope: Scope) => lifetimesOfOwner(unseal(scope), scope.owner.id);

/** New claims follow it at once. For the stored ones, call `ageChunk` until it is done. */
export async function setLifetime(tx: Tx, type: string, lifetime: number | undefined): Promise<void> {
  const { db, owner } = inCore(tx);
  await db.deleteFrom("ageing").where("owner_id", "=", owner.id).where("type", "=", type).execute();
  if (lifetime !== undefined) await db.insertInto("ageing").values({ owner_id: owner.id, type, lifetime }).execute();
}

/** Applies a type's lifetime to its next indicators after `afterId`. Gives the id to go on after, or undefined at the end. */
export async function ageChunk(tx: Tx, type: string, afterId: number): Promise<number | undefined> {
  const canAge = sql<number>`(select count(*) from claim where claim.item_id = item.id and claim.run_id is not null)`;
  const next = selectedItems(tx, { kind: "indicator", type }).where("item.id", ">", afterId).orderBy("item.id");
  const rows = await next
    .select(["item.id", canAge.as("claims")])
    .limit(CHUNK_SIZE)
    .execute();
  await refreshItems(
    tx,
    rows.flatMap(({ id, claims }) => (claims > 0 ? id : [])),
  );
  return rows.at(-1)?.id;
}
