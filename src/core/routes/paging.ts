import type { z } from "zod";
import { allOptional, integer, object } from "../../values/fields.ts";
import { type Page, type Paged, pageOf } from "../../values/items.ts";
import { Answer } from "./route.ts";

export const success = (data?: object) => ({ status: "Success", data });

export const created = (data: object) => new Answer(201, success(data));

/** For a create that updates what is stored already. */
export const saved = (isNew: boolean, data: object) => new Answer(isNew ? 201 : 200, success(data));

/** What a delete answers, and the adding of a tag or label. */
export const acknowledged = () => ({ apiCalls: 1, resultCount: 0, status: "Success" });

// A longer page is refused rather than cut, since a cut one would look like the last.
export const pageFields = allOptional({ resultStart: integer(), resultLimit: integer(0, 10_000) });
export const pageQuery = object(pageFields);
export type PageQuery = z.output<typeof pageQuery>;

export const pageFrom = ({ resultStart = 0, resultLimit = 100 }: PageQuery): Page => ({
  start: resultStart,
  limit: resultLimit,
});

export const listed = <T>(key: string, { total, rows }: Paged<T>, view: (row: T) => unknown) =>
  success({ resultCount: total, [key]: rows.map(view) });

/** One page of a list that is in memory. */
export const listedFrom = <T>(key: string, all: readonly T[], query: PageQuery, view: (row: T) => unknown) =>
  listed(key, pageOf(all, pageFrom(query)), view);
