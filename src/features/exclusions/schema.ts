import { boolean, dateTime, entity, int, shape, string, type TypeOf } from "../../values/entities.ts";
import { removedFromLists } from "../block-lists/schema.ts";

export const Exclusion = entity(
  "Exclusion",
  "exclusion",
  shape({ id: int, type: string, value: string, subdomains: boolean, dateAdded: dateTime }),
  { removedFromLists },
);
export type Exclusion = TypeOf<typeof Exclusion>;
