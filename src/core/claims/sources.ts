// The imports, feeds, organizations and users that claims come from.
import { sql } from "kysely";
import type { SourceKind } from "../../db/tables.ts";
import { fold } from "../../values/text.ts";
import type { Owner } from "../access/directory.ts";
import type { Condition } from "../access/read-gate.ts";
import type { Tx } from "../access/write-gate.ts";
import { type Transaction, unseal } from "../storage/database.ts";
import type { ClaimSource } from "./drafts/options.ts";

/** The items that a source claims, or did. */
export const claimedBy = (sourceId: number): Condition =>
  sql`item.id in (select item_id from claim where source_id = ${sourceId} and role is null)`;

/** Imports that are given the same source name form a series. */
export const seriesNamed = (name: string | undefined) => (name === undefined ? undefined : fold(name));

async function insertSource(
  tx: Transaction,
  id: number,
  owner_id: number | null,
  kind: SourceKind,
  name: string,
  series?: string,
) {
  const row = { id, owner_id, kind, name, name_key: fold(name), series: series ?? null, created_at: Date.now() };
  const insert = unseal(tx).db.insertInto("source").values(row);
  await insert.onConflict((conflict) => conflict.column("id").doUpdateSet({ name, name_key: row.name_key })).execute();
}

export const addSource = (tx: Tx, id: number, kind: "import" | "feed" | "event", name: string, series?: string) =>
  insertSource(tx, id, tx.owner.id, kind, name, series);

/** A user is a source in every owner, under the id of their account. */
export const addUserSource = (tx: Transaction, id: number, name: string) => insertSource(tx, id, null, "user", name);

/** An organization speaks under its own id in the communities that it publishes to. */
export async function organizationSource(tx: Tx, { id, name }: Owner, publicationId: number): Promise<ClaimSource> {
  await insertSource(tx, id, null, "organization", name);
  return { id, kind: "organization", runId: publicationId };
}

export async function renameSource(tx: Tx, id: number, name: string): Promise<void> {
  const source = unseal(tx).db.updateTable("source").where("id", "=", id).where("owner_id", "=", tx.owner.id);
  await source.set({ name, name_key: fold(name) }).execute();
}

/** Call it once the source has no claims left. */
export async function removeSource(tx: Tx, id: number): Promise<void> {
  await unseal(tx).db.deleteFrom("source").where("id", "=", id).where("owner_id", "=", tx.owner.id).execute();
}
