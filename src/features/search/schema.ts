import { z } from "zod";
import { all, dateTime, entity, int, shape, string, type TypeOf } from "../../values/entities.ts";

export const SearchResult = entity(
  "SearchResult",
  "result",
  shape({
    id: int,
    kind: z.enum(["group", "task", "victim"]),
    ...all(string, "type", "name", "ownerName"),
    dateAdded: dateTime,
    /** Plain text from around the words that were found. */
    snippet: string,
    /** Where the snippet is from: `Name`, `Alias`, `File`, or an attribute's type or a field. */
    foundIn: string,
    /** The start and end of each match in the snippet, counted in UTF-16 code units. */
    highlights: z.array(shape({ start: int, end: int })),
  }),
  {
    /** How many items were not yet wholly indexed, and so may be missing. It is given only if there are any. */
    pendingCount: int,
  },
);
export type SearchResult = TypeOf<typeof SearchResult>;

export const SearchIndex = entity("SearchIndex", "searchIndex", shape({ pendingCount: int }));
export type SearchIndex = TypeOf<typeof SearchIndex>;
