// A write only marks what it changes as due, and the indexing comes later. The old entries go at once, so that text
// which was just hidden or deleted is never found.
import { randomInt } from "node:crypto";
import { type RawBuilder, sql } from "kysely";
import type { Writer } from "../../db/rows.ts";
import type { ItemRow } from "../../db/tables.ts";
import type { ItemKind } from "../../values/items.ts";

const SEARCHED_KINDS: readonly ItemKind[] = ["group", "task", "victim"];

export const newVersion = () => randomInt(2 ** 47);

async function markWhere({ db }: Writer, condition: RawBuilder<unknown>, changedAt: number): Promise<void> {
  await sql`insert into search_due (item_id, owner_id, needs_file, version, changed_at)
    select id, owner_id, 0, cast(${newVersion()} as bigint), cast(${changedAt} as bigint)
    from item where ${condition}
    on conflict (item_id) do update set needs_file = 0, version = excluded.version, changed_at = excluded.changed_at`.execute(
    db,
  );
}

/** Call it with the ids of groups, tasks or victims, under their owner's lock. */
export async function markIdsDue(writer: Writer, ids: readonly number[]): Promise<void> {
  if (ids.length === 0) return;
  const { engine, db } = writer;
  await markWhere(writer, sql`${engine.among("id", ids)}`, Date.now());
  await db.deleteFrom("search_entry").where(engine.among("item_id", ids)).execute();
}

/** Indicators are not indexed, so a write of them alone sends no statement. */
export const markDue = (writer: Writer, items: readonly ItemRow[]) =>
  markIdsDue(
    writer,
    items.filter(({ kind }) => SEARCHED_KINDS.includes(kind)).map(({ id }) => id),
  );

/** Has every item indexed anew, and its file read again. Meanwhile the old entries go on answering. */
export async function markAllDue(writer: Writer): Promise<void> {
  await writer.db.updateTable("search_file").set({ blob_id: 0 }).execute();
  await markWhere(writer, sql`${writer.engine.among("kind", SEARCHED_KINDS)}`, 0);
}
