// Links and sightings are not held in memory, so they follow a File that is joined or split here. Each row knows the
// hashes that it was recorded under, or has 0 if it belongs to whichever File keeps the id.

import { sql } from "kysely";
import { deleteRows, insertRows } from "../../../db/rows.ts";
import type { ItemRow, Tables } from "../../../db/tables.ts";
import { groupBy } from "../../../values/items.ts";
import { type End, movedLink } from "../../items/links.ts";
import { isFile, survivorOf } from "../entry.ts";
import type { LinkEnd, WorkingSet } from "../working-set.ts";
import { hashesOfItem } from "./load.ts";

/** Where something that was recorded on an item under these hashes belongs once this write is done. */
export function placesOf(set: WorkingSet, [entry, named]: LinkEnd): End[] {
  const hashes = named || (entry.mergedInto && entry.stored ? hashesOfItem(entry.stored.row) : 0);
  const survivor = survivorOf(entry);
  const parts = set.splits.get(survivor)?.filter(([part, own]) => (hashes ? own & hashes : part === entry));
  return (parts ?? [[survivor, hashes]]).flatMap(([{ gone, row }, own]): End[] =>
    gone ? [] : [[row.id, own & hashes]],
  );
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

/** Reads the records that move, and gives the Files that receive them their new totals. Every item must have its id. */
export async function planRecords(set: WorkingSet): Promise<MovedRecords | undefined> {
  const { db, engine } = set.tx;
  const absorbed = set.entries.filter(({ row, stored, mergedInto }) => stored && mergedInto && isFile(row));
  const leaving = [...absorbed, ...set.splits.keys()].map(({ row }) => row.id);
  if (leaving.length === 0) return undefined;
  function move(id: number, hashes: number): End[] {
    const entry = set.byId.get(id);
    return entry ? placesOf(set, [entry, hashes]) : [[id, hashes]];
  }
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
      const [item_id, hashes] = move(row.item_id, row.hashes)[0] ?? [];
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
  const link = (await db.selectFrom("link").selectAll().where(isAtOne).execute()).flatMap((row) =>
    move(row.from_id, row.from_hashes).flatMap((from) =>
      move(row.to_id, row.to_hashes).map((to) => movedLink(row, from, to)),
    ),
  );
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
