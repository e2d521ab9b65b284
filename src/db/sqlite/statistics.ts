// With no statistics, SQLite takes `owner_id = ?` to leave ten rows, and so walks a whole owner to
// find an item whose id it has. Fixed ones describe a full database, and keep plans the same at any size.
import { sql } from "kysely";
import type { Connection } from "../engine.ts";

/** The rows of the table, then those that share a value in each further column of the index. */
const ITEM_INDEXES = {
  item_by_kind: "1000000 500000 250000 1 1 1 1",
  item_by_type: "1000000 500000 250000 50000 1 1 1 1",
  item_by_change: "1000000 50000 1",
  item_by_name: "100000 50000 25000 1",
};

export async function fixStatistics(db: Connection): Promise<void> {
  // Analysing the schema table creates sqlite_stat1, and afterwards reloads it.
  await sql`analyze sqlite_schema`.execute(db);
  await sql`delete from sqlite_stat1`.execute(db);
  for (const [index, stat] of Object.entries(ITEM_INDEXES)) {
    await sql`insert into sqlite_stat1 values ('item', ${index}, ${`${stat} noskipscan`})`.execute(db);
  }
  await sql`analyze sqlite_schema`.execute(db);
}
