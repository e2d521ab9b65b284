import { z } from "zod";
import { all, boolean, dateTime, entity, int, shape, string, type TypeOf } from "../../../values/entities.ts";

export const Tag = entity("Tag", "tag", shape(all(string, "name", "webLink"), { description: string }));
export type Tag = TypeOf<typeof Tag>;

export const SecurityLabel = entity(
  "SecurityLabel",
  "securityLabel",
  shape({ name: string, description: string, dateAdded: dateTime }, { color: string }),
);
export type SecurityLabel = TypeOf<typeof SecurityLabel>;

export const Attribute = entity(
  "Attribute",
  "attribute",
  shape(
    { id: int, type: string, value: string, displayed: boolean, ...all(dateTime, "dateAdded", "lastModified") },
    { source: string, xid: string, securityLabel: z.array(SecurityLabel.schema) },
  ),
);
export type Attribute = TypeOf<typeof Attribute>;
