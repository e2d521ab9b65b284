import type { z } from "zod";
import { allOptional, integer, object } from "../../values/fields.ts";
import { type Page, type Paged, pageOf } from "../../values/items.ts";

// A limit that is too high is refused and not lowered, because a shortened page would look like the last one.
export const pageFields = allOptional({ resultStart: integer(), resultLimit: integer(0, 10_000) });
export const pageQuery = object(pageFields);
export type PageQuery = z.output<typeof pageQuery>;

export const pageFrom = ({ resultStart = 0, resultLimit = 100 }: PageQuery): Page => ({
  start: resultStart,
  limit: resultLimit,
});

/** The `data` of a list: each row of a page as `view` shows it, under `key`. */
export const listed = <Key extends string, Row, View>(
  key: Key,
  { total, rows }: Paged<Row>,
  view: (row: Row) => View,
) => ({ resultCount: total, [key]: rows.map(view) }) as Record<Key, View[]> & { resultCount?: number };

/** As `listed`, for a list that is all in memory. */
export const listedFrom = <Key extends string, Row, View>(
  key: Key,
  all: readonly Row[],
  query: PageQuery,
  view: (row: Row) => View,
) => listed(key, pageOf(all, pageFrom(query)), view);
