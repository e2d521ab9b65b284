import type * as schema from "../../../src/features/audit/schema.ts";
import type { Kind } from "../items/item.ts";

export interface AuditEntry extends schema.AuditEntry {
  /** Empty for a write that changed many items. */
  items: (schema.AuditEntry["items"][number] & { kind: Kind })[];
}

export const authorOf = ({ user }: AuditEntry) => user ?? "The server";

export const keyOf = ({ time, requestId, action }: AuditEntry) => `${time} ${requestId} ${action}`;
