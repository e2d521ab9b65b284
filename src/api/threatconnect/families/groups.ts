import { groupFilters } from "../../../core/items/index.ts";
import type { ItemRow } from "../../../db/tables.ts";
import { fieldsOf } from "../../../values/items.ts";
import { formatSeconds } from "../../../values/time.ts";
import { groupTypeAtBranch, groupTypeNamed, shownFields } from "../../../values/types/group-types.ts";
import type { Viewer } from "../views/metadata.ts";
import { type Form, namedFamily, ownerFields } from "./named.ts";

function typeFields({ scope: { dialect } }: Viewer, item: ItemRow, form: Form, additional = false) {
  const fields = shownFields(item);
  if (form === "typed") Object.assign(fields, { header: undefined, body: undefined });
  // The specification keeps an incident's status for includeAdditional.
  if (item.type === "Incident" && dialect === "SVC" && form !== "written" && !additional) fields.status = undefined;
  // threatconnect-python fails on a document with a fileType.
  if (item.type === "Document" && (dialect === "SVC" || additional)) fields.fileType = fieldsOf(item).fileType;
  return fields;
}

export const groups = namedFamily({
  kind: "group",
  segment: "groups",
  noun: "group",
  entity: "Group",
  typeParam: "groupType",
  keyParam: "groupId",
  typeAt: (branch) => groupTypeAtBranch(branch).name,
  filters: groupFilters,
  listKeys: (type) => [type ? groupTypeNamed(type).entity : "group"],
  itemKey: (type) => groupTypeNamed(type).entity,
  viewOf:
    (viewer, _items, form, { additional }) =>
    (item) => ({
      id: item.id,
      name: item.name,
      type: item.type,
      ...ownerFields(viewer, form),
      dateAdded: formatSeconds(item.date_added),
      webLink: `${viewer.origin}/groups/${item.id}`,
      xid: additional ? item.xid : undefined,
      ...(form !== "mixed" && typeFields(viewer, item, form, additional)),
    }),
});
