// A hint for a query that gives hundreds of rows or more. SQLite then writes them all as one JSON text, which is several
// times quicker than making a JavaScript value of each cell. To PostgreSQL the hint is only a comment.
import { type SelectQueryBuilder, sql } from "kysely";

export const MANY_ROWS = "/* many rows */";

/** Use it as `query.$call(manyRows)`, and only if no column holds bytes. */
export const manyRows = <DB, Table extends keyof DB, Row>(query: SelectQueryBuilder<DB, Table, Row>) =>
  query.modifyEnd(sql.raw(MANY_ROWS));
