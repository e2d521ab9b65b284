import type * as schema from "../../../src/features/audit/schema.ts";
import { FAILED_SIGN_IN } from "../../../src/values/access.ts";
import type { Kind } from "../items/item.ts";

export interface AuditEntry extends schema.AuditEntry {
  /** Empty for a write that changed many items. */
  items: (schema.AuditEntry["items"][number] & { kind: Kind })[];
}

export const authorOf = ({ user, action }: AuditEntry) =>
  user ?? (action === FAILED_SIGN_IN ? "Somebody unknown" : "The server");

export const keyOf = ({ time, requestId, action }: AuditEntry) => `${time} ${requestId} ${action}`;
