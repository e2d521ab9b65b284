// Takes back what one import did, a chunk of items at a time.

import { sql } from "kysely";
import { deleteRows, updateRows } from "../../db/rows.ts";
import type { AttributeRow, ClaimRow, ItemRow } from "../../db/tables.ts";
import { groupBy } from "../../values/items.ts";
import { DESCRIPTION, SOURCE } from "../../values/types/attribute-types.ts";
import { itemsWithIds } from "../access/read-gate.ts";
import type { CoreTx } from "../access/write-gate.ts";
import { inCore, type Tx } from "../access/write-gate.ts";
import { deleteItems, labelLevels, updateItems } from "../items/item-writes.ts";
import type { Said, SaidField } from "./claims.ts";
import { CHUNK_SIZE } from "./options.ts";
import { unvouched } from "./sources.ts";

type Value = string | number | null;

/** An item that stays, with what the import and everyone else said of it. */
class Kept {
  readonly #said?: Said;
  readonly #others: { claim: ClaimRow; said: Said }[];
  /** Other claims that now remember an earlier value. */
  readonly rewritten = new Set<ClaimRow>();

  constructor(
    readonly item: ItemRow,
    own: ClaimRow,
    readonly otherClaims: ClaimRow[],
  ) {
    this.#said = own.said ? JSON.parse(own.said) : undefined;
    this.#others = otherClaims.flatMap((claim) => (claim.said ? { claim, said: JSON.parse(claim.said) } : []));
    this.#others.sort((one, other) => one.said.at - other.said.at);
  }

  /** What a field should be without the import: what it replaced, unless someone has set it since. */
  restore<T extends Value>(field: SaidField, current: T): T {
    const [replaced, set] = this.#said?.[field] ?? [];
    if (!this.#said || replaced === undefined) return current;
    const { at } = this.#said;
    const next = this.#others.find(({ said }) => said.at > at && said[field]?.[0] === set);
    const change = next?.said[field];
    if (!next || !change) return current === set ? (replaced as T) : current;
    // So that undoing the later import does not bring this one's value back.
    change[0] = replaced;
    next.claim.said = JSON.stringify(next.said);
    this.rewritten.add(next.claim);
    return current;
  }
}

const DISPLAYED = new Map<string, SaidField>([
  [DESCRIPTION, "description"],
  [SOURCE, "source"],
]);

async function restoreAttributes(tx: CoreTx, sourceId: number, kept: Map<number, Kept>): Promise<void> {
  const onKept = tx.engine.among("item_id", [...kept.keys()]);
  const credits = await tx.db.selectFrom("attribute_source").selectAll().where(onKept).execute();
  if (!credits.some(({ source_id }) => source_id === sourceId)) return;
  const creditsOf = groupBy(credits, ({ attribute_id }) => attribute_id);
  const [lost, restored]: [Partial<AttributeRow>[], Partial<AttributeRow>[]] = [[], []];
  for (const { item_id, id, type, value, displayed, by_user } of await tx.db
    .selectFrom("attribute")
    .selectAll()
    .where(onKept)
    .execute()) {
    const sources = creditsOf.get(id) ?? [];
    if (!sources.some(({ source_id }) => source_id === sourceId)) continue;
    const field = displayed ? DISPLAYED.get(type) : undefined;
    const earlier = field && kept.get(item_id)?.restore<string | null>(field, value);
    if (sources.length === 1 && !by_user) lost.push({ item_id, id });
    else if (earlier && earlier !== value) restored.push({ item_id, id, value: earlier, last_modified: tx.now });
  }
  await deleteRows(tx, "attribute", lost);
  await updateRows(tx, "attribute", ["item_id", "id"], restored);
}

async function restoreItems(tx: CoreTx, sourceId: number, kept: Kept[]): Promise<void> {
  if (kept.length === 0) return;
  const ids = kept.map(({ item }) => item.id);
  await restoreAttributes(tx, sourceId, new Map(kept.map((one) => [one.item.id, one])));
  for (const table of ["item_tag", "item_label", "attribute_source", "claim"] as const) {
    await tx.db.deleteFrom(table).where(tx.engine.among("item_id", ids)).where("source_id", "=", sourceId).execute();
  }
  const levels = await labelLevels(tx, ids);
  const edits = kept.map((one) => {
    const before = one.item;
    const after = {
      ...before,
      level: levels.get(before.id) ?? 0,
      rating: one.restore("rating", before.rating),
      confidence: one.restore("confidence", before.confidence),
      last_modified: tx.now,
    };
    return { before, after: one.otherClaims.some(({ live }) => live) ? after : unvouched(after, tx.now) };
  });
  await updateItems(tx, edits);
  const claims = kept.flatMap(({ rewritten }) =>
    [...rewritten].map(({ item_id, source_id, said }) => ({ item_id, source_id, said })),
  );
  await updateRows(tx, "claim", ["item_id", "source_id"], claims);
}

/** Gives no items once nothing of the import is left. */
export async function undoChunk(writing: Tx, sourceId: number): Promise<{ deleted: ItemRow[]; kept: ItemRow[] }> {
  const tx = inCore(writing);
  const { db, engine } = tx;
  const own = await db
    .selectFrom("claim")
    .selectAll()
    .where("source_id", "=", sourceId)
    .orderBy("item_id")
    .limit(CHUNK_SIZE)
    .execute();
  const ids = own.map(({ item_id }) => item_id);
  const claims = await db.selectFrom("claim").selectAll().where(engine.among("item_id", ids)).execute();
  const tags = await db
    .selectFrom("item_tag")
    .select("tag_id")
    .distinct()
    .where(engine.among("item_id", ids))
    .where("source_id", "=", sourceId)
    .execute();
  const claimsOf = groupBy(claims, ({ item_id }) => item_id);

  const [deleted, kept]: [ItemRow[], Kept[]] = [[], []];
  for (const item of await itemsWithIds(tx, ids)) {
    const all = claimsOf.get(item.id) ?? [];
    const [claim, others] = [
      all.find(({ source_id }) => source_id === sourceId),
      all.filter(({ source_id }) => source_id !== sourceId),
    ];
    if (others.length === 0 && !item.worked_on) deleted.push(item);
    else if (claim) kept.push(new Kept(item, claim, others));
  }
  await deleteItems(tx, deleted);
  await restoreItems(tx, sourceId, kept);
  await db
    .deleteFrom("tag")
    .where(
      engine.among(
        "id",
        tags.map(({ tag_id }) => tag_id),
      ),
    )
    .where("declared", "=", 0)
    .where(sql<boolean>`not exists (select 1 from item_tag where item_tag.tag_id = tag.id)`)
    .execute();
  return { deleted, kept: kept.map(({ item }) => item) };
}
