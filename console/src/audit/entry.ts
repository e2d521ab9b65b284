import type * as schema from "../../../src/features/audit/schema.ts";
import { FAILED_SIGN_IN } from "../../../src/values/access.ts";
import { useList, usePagedList } from "../api/hooks.ts";
import type { Query } from "../api/http.ts";
import type { Kind } from "../items/item.ts";

export interface AuditEntry extends schema.AuditEntry {
  /** Empty for a write that changed many items. */
  items: (schema.AuditEntry["items"][number] & { kind: Kind })[];
}

export const authorOf = ({ user, action }: AuditEntry) =>
  user ?? (action === FAILED_SIGN_IN ? "Somebody unknown" : "The server");

export const keyOf = ({ time, requestId, action }: AuditEntry) => `${time} ${requestId} ${action}`;

/** A search by words counts no further than this. */
const MOST_COUNTED = 1000;

export function useEntries(path: string, query: Query, size: number) {
  const { list, paging } = usePagedList<AuditEntry>(path, query, size);
  const firstPage = useList(path, { ...query, resultLimit: 0 }).data;
  const isCapped = firstPage !== undefined && firstPage.total === undefined;
  return { list, isCapped, paging: isCapped ? { ...paging, total: MOST_COUNTED } : paging };
}
