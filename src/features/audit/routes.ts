import { type AuditEntry, instanceAudit, itemHistory, ownerAudit } from "../../core/query/index.ts";
import { idParam, listed, locateItem, pageFields, pageFrom, route } from "../../core/routes/index.ts";
import { allOptional, integer, line, object, optional, time } from "../../values/fields.ts";
import { formatTime, stampToMillis } from "../../values/time.ts";
import * as schema from "./schema.ts";

const search = allOptional({ words: line(200), user: line(), since: time, until: time, requestId: line(100) });
const query = object({ ...pageFields, ...search, itemId: optional(integer(1)) });

const entryView = ({
  stamp,
  dated_at,
  user,
  action,
  detail,
  items,
  item_count,
  request_id,
  changes,
}: AuditEntry): schema.AuditEntry => ({
  time: formatTime(dated_at ?? stampToMillis(stamp)),
  user,
  action,
  detail: detail || undefined,
  items,
  changes,
  itemCount: item_count,
  requestId: request_id ?? undefined,
});

export const auditRoutes = [
  route({
    method: "GET",
    path: "/audit",
    summary: "List who changed what in the owner, newest first",
    query,
    returns: schema.AuditEntry.list,
    handle: async ({ scope, query }) => listed("audit", await ownerAudit(scope, query, pageFrom(query)), entryView),
  }),
  route({
    method: "GET",
    path: "/admin/audit",
    summary: "List the sign-ins and the changes to owners, users and settings, newest first",
    query,
    returns: schema.AuditEntry.list,
    handle: async ({ scope, query }) => listed("audit", await instanceAudit(scope, query, pageFrom(query)), entryView),
  }),
  route({
    method: "GET",
    path: "/items/:itemId/history",
    summary: "List the changes to an item of any kind, newest first",
    query: object({ ...pageFields, ...search }),
    returns: schema.AuditEntry.list,
    locate: locateItem,
    handle: async ({ scope, params, query }) =>
      listed("audit", await itemHistory(scope, idParam(params, "itemId"), query, pageFrom(query)), entryView),
  }),
];
