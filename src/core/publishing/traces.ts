// What a publisher takes back must not stay readable in the community's History, or among its tags.

import { sql } from "kysely";
import { updateRows } from "../../db/rows.ts";
import { fold } from "../../values/text.ts";
import type { CoreTx } from "../access/write-gate.ts";
import { textsOf } from "../claims/rules/claim.ts";
import { labelsOfOwner, loadClaims } from "../claims/storage/load.ts";
import { asRecorded, type FieldChange } from "../items/history.ts";

const TAG = "tag\n";
const wordOf = (field: string, value: unknown) => (field === "tag" ? TAG + fold(String(value)) : `${field}\n${value}`);

/** The tags and texts that any claim gives each item. */
async function wordsOn(tx: CoreTx, ids: readonly number[]): Promise<Map<number, Set<string>>> {
  const items = await tx.db.selectFrom("item").selectAll().where(tx.engine.among("id", ids)).execute();
  const loaded = await loadClaims(tx, items, await labelsOfOwner(tx, tx.owner.id));
  return new Map(
    [...loaded].map(([id, { claims }]) => {
      const words = claims.flatMap(({ said }) => [
        ...(said.tags ?? []).map((name) => wordOf("tag", name)),
        ...(said.aliases ?? []).map((name) => wordOf("alias", name)),
        ...textsOf(said).map(({ type, value }) => wordOf(type, asRecorded(value))),
      ]);
      return [id, new Set(words)];
    }),
  );
}

async function eraseFromHistory(tx: CoreTx, lost: ReadonlyMap<number, ReadonlySet<string>>): Promise<void> {
  const rows = await tx.db
    .selectFrom("history")
    .select(["item_id", "changed_at", "changes"])
    .where(tx.engine.among("item_id", [...lost.keys()]))
    .execute();
  const erased = rows.map((row) => {
    const changes = (JSON.parse(row.changes) as FieldChange[]).flatMap((change) => {
      const [from, to] = [change.from, change.to].map((value) =>
        lost.get(row.item_id)?.has(wordOf(change.field, value)) ? undefined : value,
      );
      return from === undefined && to === undefined && !change.itemId ? [] : { ...change, from, to };
    });
    return { ...row, changes: JSON.stringify(changes) };
  });
  await updateRows(tx, "history", ["item_id", "changed_at"], erased);
}

/** Runs `work`, and then erases the tags and texts that it took from these items. */
export async function leavingNoTrace<T>(tx: CoreTx, ids: readonly number[], work: () => Promise<T>): Promise<T> {
  if (ids.length === 0) return work();
  const before = await wordsOn(tx, ids);
  const result = await work();
  const lost = new Map<number, Set<string>>();
  for (const [id, left] of await wordsOn(tx, ids)) {
    const words = [...(before.get(id) ?? [])].filter((word) => !left.has(word));
    if (words.length > 0) lost.set(id, new Set(words));
  }
  if (lost.size === 0) return result;
  await eraseFromHistory(tx, lost);
  const tags = [...lost.values()].flatMap((words) => [...words].filter((word) => word.startsWith(TAG)));
  const names = [...new Set(tags)].map((word) => word.slice(TAG.length));
  await tx.db
    .deleteFrom("tag")
    .where("owner_id", "=", tx.owner.id)
    .where(tx.engine.among("name_key", names))
    .where("declared", "=", 0)
    .where(sql<boolean>`not exists (select 1 from item_tag where item_tag.tag_id = tag.id)`)
    .execute();
  return result;
}
