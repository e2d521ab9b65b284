import { z } from "zod";
import { all, boolean, dateTime, entity, int, shape, string, strings, type TypeOf } from "../../values/entities.ts";
import { removedFromLists } from "../../values/terms/list-removals.ts";
import * as imports from "../imports/schema.ts";

export const WarningList = entity(
  "WarningList",
  "warningList",
  shape(
    {
      ...all(string, "name", "description", "type"),
      count: int,
      builtIn: boolean,
      ...all(dateTime, "dateAdded", "lastModified"),
    },
    {
      /** The types of indicator that it applies to, unless it applies to all. */
      appliesTo: strings,
      /** The rest is only for a list that is fetched. Its address is without the parts that may hold a key. */
      ...all(string, "url", "every"),
      ...all(dateTime, "lastSuccess", "nextRun"),
      health: z.enum(["healthy", "failing"]),
      /** Why the last refresh failed. Only an instance administrator sees it. */
      failure: string,
    },
  ),
  {
    replaced: boolean,
    rejected: z.array(imports.rejection),
    rejectedCount: int,
    removedFromLists,
  },
);
export type WarningList = TypeOf<typeof WarningList>;

export const WarningListEntry = entity("WarningListEntry", "entry", z.string(), {
  /** The comments of those entries of the page that have one. */
  comments: z.array(shape(all(string, "entry", "comment"))),
});
export type WarningListEntry = TypeOf<typeof WarningListEntry>;
