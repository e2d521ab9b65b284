// Links and sightings are not held in memory, so they follow a File that is joined or split here. Each row knows the
// hashes that it was recorded under, or has 0 if it belongs to whichever File keeps the id.

import { sql } from "kysely";
import { deleteRows, insertRows } from "../../db/rows.ts";
import type { ItemRow, Tables } from "../../db/tables.ts";
import { groupBy } from "../../values/items.ts";
import { linkRow } from "../items/links.ts";
import { survivorOf } from "./entry.ts";
import { hashesOfItem } from "./load.ts";
import type { WorkingSet } from "./working-set.ts";

/** Where a row that stood at `id` under `hashes` belongs now. Undefined if nobody names those hashes any more. */
type Move = (id: number, hashes: number) => [id: number, hashes: number] | undefined;

/** The stored Files whose records must move, and where to. Every item must have its id. */
function movesOf(set: WorkingSet): { ids: number[]; move: Move } {
  const absorbed = set.entries.filter(({ stored, mergedInto }) => stored && mergedInto);
  const move: Move = (id, hashes) => {
    const entry = set.byId.get(id);
    if (entry?.mergedInto && entry.stored) return [survivorOf(entry).row.id, hashes || hashesOfItem(entry.stored.row)];
    const parts = entry && set.splits.get(entry)?.filter(([part]) => !part.gone);
    if (!parts) return [id, hashes];
    const [part] = parts.find(([part, own]) => (hashes ? own & hashes : part === entry)) ?? [];
    return part && [part.row.id, hashes];
  };
  return { ids: [...absorbed, ...set.splits.keys()].map(({ row }) => row.id), move };
}

type Sighting = "observation" | "false_positive";

export interface MovedRecords {
  /** The items whose records these are, before the move. */
  ids: number[];
  observation: Tables["observation"][];
  false_positive: Tables["false_positive"][];
  link: Tables["link"][];
}

const latest = (times: number[]) => times.reduce<number | null>((last, time) => Math.max(last ?? time, time), null);

/** Reads the records that move, and gives the Files that receive them their new totals. */
export async function planRecords(set: WorkingSet): Promise<MovedRecords | undefined> {
  const { db, engine } = set.tx;
  const { ids: leaving, move } = movesOf(set);
  if (leaving.length === 0) return undefined;
  const survivors = set.entries.flatMap(({ mergedInto, stored }) =>
    stored && mergedInto ? survivorOf(mergedInto) : [],
  );
  const ids = [...new Set([...leaving, ...survivors.map(({ row }) => row.id)])];
  async function moved<T extends Sighting>(table: T): Promise<Tables[T][]> {
    const rows = await db
      .selectFrom(table as Sighting)
      .selectAll()
      .where(engine.among("item_id", ids))
      .execute();
    return rows.flatMap((row) => {
      const [item_id, hashes] = move(row.item_id, row.hashes) ?? [];
      return item_id ? ({ ...row, item_id, hashes } as unknown as Tables[T]) : [];
    });
  }
  const [observation, votes] = [await moved("observation"), await moved("false_positive")];
  const false_positive = [
    ...new Map(votes.map((vote) => [`${vote.item_id} ${vote.account_id} ${vote.day}`, vote])).values(),
  ];
  const receivers: ItemRow[] = [...survivors, ...[...set.splits.values()].flat().map(([part]) => part)].map(
    ({ row }) => row,
  );
  const [seenBy, votedBy] = [
    groupBy(observation, ({ item_id }) => item_id),
    groupBy(false_positive, ({ item_id }) => item_id),
  ];
  for (const row of receivers) {
    const [seen = [], voted = []] = [seenBy.get(row.id), votedBy.get(row.id)];
    row.observations = seen.reduce((sum, { count }) => sum + count, 0);
    row.last_observed = latest(seen.map(({ observed_at }) => observed_at));
    row.false_positives = voted.length;
    row.last_false_positive = latest(voted.map(({ reported_at }) => reported_at));
  }
  const isAtOne = sql<boolean>`${engine.among("from_id", ids)} or ${engine.among("to_id", ids)}`;
  const link = (await db.selectFrom("link").selectAll().where(isAtOne).execute()).flatMap((row) => {
    const [from, to] = [move(row.from_id, row.from_hashes), move(row.to_id, row.to_hashes)];
    if (!from || !to) return [];
    const given_by = row.given_by && (row.given_by === row.from_id ? from[0] : to[0]);
    return {
      ...row,
      ...linkRow(from, to, row.association, row.source_id),
      given_by,
      run_id: row.run_id,
      removed: row.removed,
    };
  });
  return { ids, observation, false_positive, link };
}

/** Call it once every File that receives records is stored. */
export async function moveRecords({ tx }: WorkingSet, { ids, ...records }: MovedRecords): Promise<void> {
  for (const table of ["observation", "false_positive"] as const) {
    await deleteRows(
      tx,
      table,
      ids.map((item_id) => ({ item_id })),
    );
    await insertRows(tx, table, records[table]);
  }
  for (const end of ["from_id", "to_id"]) await tx.db.deleteFrom("link").where(tx.engine.among(end, ids)).execute();
  await insertRows(tx, "link", records.link, "nothing");
}
