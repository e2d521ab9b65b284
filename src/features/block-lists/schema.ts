import { z } from "zod";
import { CLEARANCES } from "../../values/access.ts";
import { all, boolean, dateTime, entity, int, shape, string, strings, type TypeOf } from "../../values/entities.ts";
import * as imports from "../imports/schema.ts";

export const BlockList = entity(
  "BlockList",
  "list",
  shape(
    {
      id: int,
      ...all(string, "name", "ownerName", "filters", "format"),
      ...all(strings, "types", "tags"),
      clearance: z.enum(CLEARANCES),
      ...all(dateTime, "dateAdded", "lastModified"),
    },
    {
      ...all(int, "max", "size"),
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
      sources: z.array(imports.Source.schema),
    },
    { id: int, type: string },
  ),
);
export type Explanation = TypeOf<typeof Explanation>;
