import { randomUUID } from "node:crypto";
import type { GroupDraft } from "../../values/drafts.ts";
import { given } from "../../values/fields.ts";
import type { ItemRef } from "../../values/items.ts";
import type { GroupInput } from "../../values/records.ts";
import type { GroupType } from "../../values/types/group-types.ts";
import { findItem, type VisibleItem, visibleItems } from "../access/read-gate.ts";
import type { CallerScope, Scope } from "../access/scope.ts";
import { coreWrite, note } from "../access/write-gate.ts";
import { applyOne } from "../claims/drafts/apply.ts";
import { userSource } from "../claims/drafts/options.ts";
import { XID_KEY, xidKey } from "../claims/entry.ts";
import { type FilterTable, nameColumn, numberColumn, textField, timeField } from "../query/filtering.ts";
import { unseal } from "../storage/database.ts";

/** By type name. */
const ownFilters: Record<string, FilterTable> = {
  Campaign: { firstSeen: timeField("firstSeen") },
  Document: {
    fileType: textField("fileType", "=", (value) => value.replace(/^\./, "").toUpperCase()),
  },
  Event: { eventDate: timeField("eventDate") },
  Incident: { eventDate: timeField("eventDate") },
};

export const groupFilters = (type?: string): FilterTable => ({
  name: nameColumn("item.name_key"),
  dateAdded: numberColumn("time", "<>", "item.date_added"),
  ...(type && ownFilters[type]),
});

/** With the XID of a stored group, it updates that group. */
export function createGroup(
  scope: CallerScope,
  type: GroupType,
  { name, xid = randomUUID(), aliases, ...fields }: GroupInput,
) {
  return coreWrite(scope, async (tx) => {
    const draft: GroupDraft = { kind: "group", type, name: String(name), xid: String(xid), aliases, fields };
    const { id, created } = await applyOne(tx, draft, userSource(scope));
    return { created, item: await findItem(tx, { kind: "group", id }) };
  });
}

export function updateGroup(
  scope: Scope,
  type: GroupType,
  ref: ItemRef,
  { name, xid: _fixed, aliases, ...fields }: GroupInput,
  cleared: string[] = [],
): Promise<VisibleItem> {
  return coreWrite(scope, async (tx) => {
    const item = await findItem(tx, ref);
    tx.ledger.mention(item);
    await applyOne(tx, {
      kind: "group",
      type,
      name: String(name ?? item.name),
      keepsName: name === undefined,
      xid: item.xid ?? "",
      aliases,
      fields,
      cleared,
    });
    note(tx, [...Object.keys(given({ name, aliases, ...fields })), ...cleared].join(", "));
    return findItem(tx, ref);
  });
}

export function tryGroupWithXid(scope: Scope, type: GroupType, xid: string): Promise<VisibleItem | undefined> {
  const keyed = unseal(scope)
    .db.selectFrom("item_key")
    .select("item_id")
    .where("owner_id", "=", scope.owner.id)
    .where("key", "=", xidKey(xid))
    .where("type", "=", XID_KEY);
  return visibleItems(scope)
    .where("item.id", "in", keyed)
    .where("item.type", "=", type.name)
    .selectAll()
    .executeTakeFirst();
}
