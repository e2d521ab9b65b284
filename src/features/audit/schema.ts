import { z } from "zod";
import { all, boolean, dateTime, entity, int, shape, string, type TypeOf } from "../../values/entities.ts";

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
    all(string, "user", "detail", "requestId"),
  ),
);
export type AuditEntry = TypeOf<typeof AuditEntry>;
