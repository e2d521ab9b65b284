// How far an owner's review has come, and the one way to save a step of it.
import type { Writer } from "../../db/rows.ts";
import type { ItemRow, ReviewRow } from "../../db/tables.ts";
import type { Stamp } from "../../values/time.ts";
import { visibleItems } from "../access/read-gate.ts";
import { outbound, type Scope } from "../access/scope.ts";
import { coreWrite } from "../access/write-gate.ts";
import { touchItems } from "../items/item-writes.ts";
import { unseal } from "../storage/database.ts";
import { tuning } from "../storage/tuning.ts";

export const STEP_SIZE = tuning.chunkSize;

export async function progressOf({ db }: Writer, owner_id: number): Promise<ReviewRow> {
  const stored = await db.selectFrom("review").selectAll().where("owner_id", "=", owner_id).executeTakeFirst();
  const nothingDone = { step: 0, revision: 0, reviewed_until: 0, sent_until: 0, sent_id: 0, refreshed_until: 0 };
  return stored ?? { owner_id, basis: "", ...nothingDone };
}

/** The next indicators that may leave the server, in the order of their feed times. */
export const nextIndicators = (scope: Scope, after: Stamp) =>
  visibleItems(outbound(scope))
    .where("kind", "=", "indicator")
    .where("changed_at", ">", after)
    .orderBy("changed_at")
    .limit(STEP_SIZE);

export interface Step {
  /** As it was read, with this step's changes. */
  progress: ReviewRow;
  /** The indicators that get a new feed time, unless they have had one since they were read. */
  resend: Pick<ItemRow, "id" | "changed_at">[];
  write?(writer: Writer): Promise<void>;
}

/** Saves nothing if another step has been saved since the progress was read. */
export async function saveStep(scope: Scope, { progress, resend, write }: Step): Promise<void> {
  async function save(writer: Writer): Promise<boolean> {
    if ((await progressOf(writer, progress.owner_id)).step !== progress.step) return false;
    const row = { ...progress, step: progress.step + 1 };
    const insert = writer.db.insertInto("review").values(row);
    await insert.onConflict((conflict) => conflict.column("owner_id").doUpdateSet(row)).execute();
    await write?.(writer);
    return true;
  }

  const { engine } = unseal(scope);
  if (resend.length === 0) {
    // No item changes, so there is nothing for the audit trail. The update only takes the owner's lock.
    return engine.transaction(async (db) => {
      const owner = db.updateTable("owner").where("id", "=", progress.owner_id);
      await owner.set((eb) => ({ last_write: eb.ref("last_write") })).execute();
      await save({ engine, db });
    });
  }
  await coreWrite(scope, async (tx) => {
    if (!(await save(tx))) return;
    const stamps = new Map(resend.map(({ id, changed_at }) => [id, changed_at]));
    const items = await visibleItems(tx)
      .where(engine.among("item.id", [...stamps.keys()]))
      .selectAll()
      .execute();
    await touchItems(
      tx,
      items.filter(({ id, changed_at }) => stamps.get(id) === changed_at),
    );
  });
}
