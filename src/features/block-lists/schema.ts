import { z } from "zod";
import { CLEARANCES } from "../../values/access.ts";
import {
  all,
  boolean,
  dateTime,
  entity,
  int,
  number,
  shape,
  string,
  strings,
  succeeded,
  type TypeOf,
  wholeBody,
} from "../../values/entities.ts";
import { removedFromLists } from "../../values/terms/list-removals.ts";
import { rehearsalFields } from "../../values/traffic/rehearsal.ts";
import * as sources from "../sources/schema.ts";

export const BlockList = entity(
  "BlockList",
  "list",
  shape(
    {
      id: int,
      ...all(string, "name", "ownerName", "filters", "format"),
      ...all(strings, "types", "tags", "ignoreWarnings", "allowed"),
      ...all(boolean, "carve", "taxii", "withContext"),
      clearance: z.enum(CLEARANCES),
      ...all(dateTime, "dateAdded", "lastModified"),
    },
    {
      ...all(int, "max", "size"),
      /** A new value that would cut off more clients than this waits until it is among the `approved`. */
      holdAbove: int,
      approved: strings,
      /** Given only to the owner's admins. */
      url: string,
    },
  ),
);
export type BlockList = TypeOf<typeof BlockList>;

/** It has an `id` and a `type` if the value is a stored indicator. */
export const Explanation = entity(
  "Explanation",
  "explanation",
  shape(
    {
      ...all(string, "list", "value"),
      listed: boolean,
      reasons: z.array(shape(all(string, "code", "text"))),
      /** The entries of the list that block the value, although they are not the value itself. */
      coveredBy: z.array(shape({ id: int, ...all(string, "type", "value", "via") })),
      sources: z.array(sources.Source.schema),
    },
    {
      id: int,
      type: string,
      /** What is listed of a block that has parts cut out of it. */
      pieces: strings,
    },
  ),
);
export type Explanation = TypeOf<typeof Explanation>;

export { type ListRemoval, removedFromLists } from "../../values/terms/list-removals.ts";

export const ListForecast = entity("ListForecast", "removedFromLists", removedFromLists);

/** The answer to a delete, with `data` if that took something off a list. */
export const Deletion = wholeBody(
  "Deletion",
  shape({ ...all(int, "apiCalls", "resultCount"), ...succeeded }, { data: shape({ removedFromLists }) }),
);

/** `changed` counts the blocks that stay with other parts cut out, and `size` is what the list would then hold. */
export const ListPreview = entity(
  "ListPreview",
  "preview",
  shape(
    {
      ...all(int, "added", "removed", "changed", "size"),
      examples: z.array(
        shape({ action: z.enum(["added", "removed", "changed"]), ...all(string, "type", "value") }, { reason: string }),
      ),
    },
    /** `held` counts all that would wait for approval, and `traffic` has those among them and the added ones. */
    { held: int, ...rehearsalFields },
  ),
);
export type ListPreview = TypeOf<typeof ListPreview>;

/** An answer has a `cursor` only if there are more pages. */
const paged = { cursor: string };

export const ListEvent = entity(
  "ListEvent",
  "event",
  shape(
    { time: dateTime, action: z.enum(["added", "removed"]), ...all(string, "type", "value", "code", "reason") },
    { pieces: strings },
  ),
  paged,
);
export type ListEvent = TypeOf<typeof ListEvent>;

export const ListMember = entity(
  "ListMember",
  "member",
  shape(all(string, "type", "value"), { pieces: strings, rating: number, confidence: int }),
  paged,
);
export type ListMember = TypeOf<typeof ListMember>;

/** A value that waits for approval. `clientCount` is given only to those who may see traffic. */
export const HeldValue = entity(
  "HeldValue",
  "held",
  shape({ id: int, ...all(string, "type", "value"), since: dateTime }, { clientCount: int }),
);
export type HeldValue = TypeOf<typeof HeldValue>;
