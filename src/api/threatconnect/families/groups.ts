import { groupFilters } from "../../../core/items/index.ts";
import type { ItemRow } from "../../../db/tables.ts";
import { fieldsOf } from "../../../values/items.ts";
import { formatSeconds } from "../../../values/time.ts";
import {
  groupTypeAtBranch,
  groupTypeNamed,
  isRevokedGroup,
  otherNamesOf,
  shownFields,
} from "../../../values/types/group-types.ts";
import { isFromSdk } from "../dialect.ts";
import * as schema from "../schema/index.ts";
import type { Viewer, ViewKind } from "../views/viewer.ts";
import { namedFamily, ownerFields } from "./named.ts";

function typeFields({ request }: Viewer, item: ItemRow, viewKind: ViewKind, additional = false) {
  const fields = shownFields(item);
  if (viewKind === "typed") Object.assign(fields, { header: undefined, body: undefined });
  // The specification gives an incident's status only with includeAdditional.
  if (item.type === "Incident" && !isFromSdk(request) && viewKind !== "written" && !additional)
    fields.status = undefined;
  // threatconnect-python fails on a document with a fileType.
  if (item.type === "Document" && (!isFromSdk(request) || additional)) fields.fileType = fieldsOf(item).fileType;
  return fields;
}

export const groups = namedFamily({
  kind: "group",
  segment: "groups",
  noun: "group",
  entity: schema.Group,
  typeParam: "groupType",
  keyParam: "groupId",
  typeAt: (branch) => groupTypeAtBranch(branch).name,
  filters: groupFilters,
  listKeys: (type) => [type ? groupTypeNamed(type).entity : "group"],
  itemKey: (type) => groupTypeNamed(type).entity,
  viewOf:
    (viewer, _items, viewKind, { additional }) =>
    (item) => ({
      id: item.id,
      name: item.name,
      type: item.type,
      ...ownerFields(viewer, viewKind),
      dateAdded: formatSeconds(item.date_added),
      webLink: `${viewer.origin}/groups/${item.id}`,
      xid: additional ? (item.xid ?? undefined) : undefined,
      ...(isRevokedGroup(item) && { revoked: true }),
      ...(viewKind === "mixed" ? otherNamesOf(item) : typeFields(viewer, item, viewKind, additional)),
    }),
});
