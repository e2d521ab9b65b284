// Without statistics, SQLite assumes that "owner_id = ?" selects ten rows, and will scan a whole owner rather than use
// a key. Measured statistics would go stale, and would change the plans as a store grows. So the planner is given fixed
// statistics that describe a large store.
import { sql } from "kysely";
import type { Connection } from "../engine.ts";

const ROWS = 1_000_000;

/**
 * Columns with few distinct values, and the share of rows that one value selects. Any other column selects a handful.
 */
const BROAD: Record<string, number> = {
  owner_id: 0.5,
  kind: 0.5,
  type: 0.3,
  verdict: 0.3,
  tag_id: 0.01,
  label_id: 0.1,
  source_id: 0.1,
  job_id: 0.01,
  publication_id: 0.01,
  event_id: 0.001,
  part: 0.5,
  list_id: 0.5,
  went_at: 0.5,
  rank: 0.5,
};
const HANDFUL = 2;

interface Index {
  table: string;
  name: string;
  isUnique: number;
  isPartial: number;
  columns: string;
}

function estimate({ isUnique, isPartial, columns: names }: Index): string {
  // A partial index, such as that of the pending jobs, is there because few rows belong in it.
  const [columns, total] = [names.split(","), isPartial ? ROWS / 10 : ROWS];
  let rows = total;
  const narrowed = columns.map((column, index) => {
    rows =
      isUnique && index === columns.length - 1
        ? 1
        : Math.ceil(Math.min(rows, (BROAD[column] ?? HANDFUL / rows) * rows));
    return rows;
  });
  return `${total} ${narrowed.join(" ")} noskipscan`;
}

/** Call it when the schema has changed. */
export async function describeLargeStore(db: Connection): Promise<void> {
  const { rows } = await sql<Index>`
    select tables.name as "table", iif(tables.wr and indexes.origin = 'pk', tables.name, indexes.name) as name,
      indexes."unique" as "isUnique", indexes.partial as "isPartial",
      (select group_concat(name order by seqno) from pragma_index_info(indexes.name)) as columns
    from pragma_table_list as tables, pragma_index_list(tables.name) as indexes
    where tables.schema = 'main'`.execute(db);
  // This statement creates the table of statistics, and later makes the connection read it again.
  const reload = sql`analyze sqlite_schema`;
  await reload.execute(db);
  await sql`delete from sqlite_stat1`.execute(db);
  for (const index of rows) {
    await sql`insert into sqlite_stat1 values (${index.table}, ${index.name}, ${estimate(index)})`.execute(db);
  }
  await reload.execute(db);
}
