import { dateTime, entity, int, shape, string, type TypeOf } from "../../values/entities.ts";

export const Exclusion = entity(
  "Exclusion",
  "exclusion",
  shape({ id: int, type: string, value: string, dateAdded: dateTime }),
);
export type Exclusion = TypeOf<typeof Exclusion>;
