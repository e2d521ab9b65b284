import type { Kind } from "../items/item.ts";

export interface AuditEntry {
  time: string;
  user?: string;
  action: string;
  detail?: string;
  /** Empty for a write to many. */
  items: { id: number; kind: Kind; type: string; name: string; deleted?: boolean }[];
  itemCount: number;
  requestId?: string;
}

export const authorOf = ({ user }: AuditEntry) => user ?? "The server";

export const keyOf = ({ time, requestId, action }: AuditEntry) => `${time} ${requestId} ${action}`;
