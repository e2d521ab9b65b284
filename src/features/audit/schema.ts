import { z } from "zod";
import { all, boolean, dateTime, entity, int, number, shape, string, type TypeOf } from "../../values/entities.ts";

const value = z.union([string, number, boolean]);

export const AuditEntry = entity(
  "AuditEntry",
  "audit",
  shape(
    {
      time: dateTime,
      action: string,
      items: z.array(shape({ id: int, ...all(string, "kind", "type", "name"), deleted: boolean })),
      itemCount: int,
    },
    {
      ...all(string, "user", "detail", "requestId"),
      /** Given in an item's history. Something that was added has no `from`, and something that was removed has no `to`. */
      changes: z.array(shape({ field: string }, { from: value, to: value })),
    },
  ),
);
export type AuditEntry = TypeOf<typeof AuditEntry>;
