// The work on items that is needed when an instance administrator changes an owner or a type. These functions look past
// the read gate, into every owner. Their callers reveal only that something stands in the way.
import { sql } from "kysely";
import { insertRows } from "../../db/rows.ts";
import { TLP_LABELS } from "../../values/access.ts";
import type { ItemKind } from "../../values/items.ts";
import { fold } from "../../values/text.ts";
import type { Owner } from "../access/directory.ts";
import { onConnection, systemScope } from "../access/scope.ts";
import type { AdminTx } from "../access/write-gate.ts";
import { itemChunks } from "../query/listing.ts";
import { engineOf, type Transaction, unseal } from "../storage/database.ts";
import type { Store } from "../storage/store.ts";
import { storedValue } from "./indicators.ts";

/** Gives a new owner the labels that every owner has. */
export async function addTlpLabels(tx: Transaction, owner_id: number): Promise<void> {
  const { engine, db } = unseal(tx);
  const ids = await engine.newIds(db, TLP_LABELS.length);
  const shared = { owner_id, date_added: Date.now() };
  const labels = TLP_LABELS.map((label, index) => ({
    id: ids[index] ?? 0,
    ...shared,
    ...label,
    name_key: fold(label.name),
  }));
  await insertRows({ engine, db }, "label", labels);
}

/** How much an owner holds, whoever may see it. The TLP labels, which every owner has, are not counted. */
export async function countsOfOwner(store: Store, { id }: Owner) {
  async function count(table: "counter" | "tag" | "label", total = sql`count(*)`) {
    const query = sql<{ count: number | null }>`select ${total} as count from ${sql.id(table)} where owner_id = ${id}`;
    return Number((await query.execute(engineOf(store).scans)).rows[0]?.count ?? 0);
  }
  return {
    itemCount: await count("counter", sql`sum(total)`),
    tagCount: await count("tag"),
    labelCount: (await count("label")) - TLP_LABELS.length,
  };
}

/**
 * Drops the tombstones of an owner that is being removed. If the owner still holds items, this changes nothing and
 * returns the kind of one of them.
 */
export async function forgetOwner(tx: AdminTx, { id }: Owner): Promise<ItemKind | undefined> {
  const { db } = unseal(tx);
  const item = await db.selectFrom("item").select("kind").where("owner_id", "=", id).limit(1).executeTakeFirst();
  if (!item) await db.deleteFrom("tombstone").where("owner_id", "=", id).execute();
  return item?.kind;
}

/** An owner that holds an indicator of this type, if any does. */
export async function ownerHoldingType(tx: AdminTx, typeName: string): Promise<Owner | undefined> {
  const counter = await unseal(tx)
    .db.selectFrom("counter")
    .select("owner_id")
    .where((eb) => eb.and([eb("kind", "=", "indicator"), eb("type", "=", typeName), eb("total", ">", 0)]))
    .executeTakeFirst();
  return counter && tx.directory.owners.get(counter.owner_id);
}

/** An owner that holds an indicator of this type whose parts fail the test, if any does. */
export async function ownerWithUnfitValue(tx: AdminTx, typeName: string, fits: (parts: string[]) => boolean) {
  for (const owner of tx.directory.owners.values()) {
    const scope = onConnection(systemScope(tx.store, tx.directory, owner, tx.action), unseal(tx).db);
    for await (const items of itemChunks(scope, { kind: "indicator", type: typeName })) {
      if (!items.every((item) => fits(storedValue(scope, item).parts))) return owner;
    }
  }
  return undefined;
}

/** Whether any attribute of this type, in any owner, has a value that passes the test. */
export async function someAttribute(tx: AdminTx, typeName: string, test: (value: string) => boolean): Promise<boolean> {
  for (let last = { item_id: 0, id: 0 }; ; ) {
    const rows = await unseal(tx)
      .db.selectFrom("attribute")
      .where("type", "=", typeName)
      .where(sql<boolean>`(item_id, id) > (${last.item_id}, ${last.id})`)
      .select(["item_id", "id", "value"])
      .orderBy("item_id")
      .orderBy("id")
      .limit(1000)
      .execute();
    if (rows.length === 0) return false;
    if (rows.some(({ value }) => test(value))) return true;
    last = rows.at(-1) ?? last;
  }
}
