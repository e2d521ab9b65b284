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
      /** Something that was added has no `from`, something that was removed has no `to`, and a secret has neither. */
      changes: z.array(shape({ field: string }, { from: value, to: value, of: string })),
    },
  ),
);
export type AuditEntry = TypeOf<typeof AuditEntry>;
