// When Files merge, what was recorded about the absorbed ones moves to the survivor.
import { insertRows } from "../../db/rows.ts";
import type { CoreTx } from "../access/write-gate.ts";
import { linkRow } from "../items/links.ts";

/** `survivors` maps each absorbed id to its survivor's. The absorbed items' own rows go when they are deleted. */
export async function moveRecords(tx: CoreTx, survivors: ReadonlyMap<number, number>): Promise<void> {
  if (survivors.size === 0) return;
  const { db, engine } = tx;
  const absorbed = [...survivors.keys()];
  const moved = (id: number) => survivors.get(id) ?? id;

  for (const table of ["claim", "observation", "false_positive", "occurrence"] as const) {
    const rows = await db.selectFrom(table).selectAll().where(engine.among("item_id", absorbed)).execute();
    await insertRows(
      tx,
      table,
      rows.map((row) => ({ ...row, item_id: moved(row.item_id) })),
      "nothing",
    );
  }
  for (const end of ["from_id", "to_id"]) {
    const links = await db.selectFrom("link").selectAll().where(engine.among(end, absorbed)).execute();
    const rows = links.map(({ from_id, to_id, association }) => linkRow(moved(from_id), moved(to_id), association));
    await insertRows(
      tx,
      "link",
      rows.filter(({ from_id, to_id }) => from_id !== to_id),
      "nothing",
    );
  }
}
