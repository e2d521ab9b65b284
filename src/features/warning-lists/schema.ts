import { z } from "zod";
import { all, boolean, dateTime, entity, int, shape, string, type TypeOf } from "../../values/entities.ts";
import * as imports from "../imports/schema.ts";

export const WarningList = entity(
  "WarningList",
  "warningList",
  shape({
    ...all(string, "name", "description", "type"),
    count: int,
    builtIn: boolean,
    ...all(dateTime, "dateAdded", "lastModified"),
  }),
  { replaced: boolean, rejected: z.array(imports.rejection), rejectedCount: int },
);
export type WarningList = TypeOf<typeof WarningList>;

export const WarningListEntry = entity("WarningListEntry", "entry", z.string());
export type WarningListEntry = TypeOf<typeof WarningListEntry>;
