import { nameColumn } from "../../../core/query/index.ts";
import { fieldsOf } from "../../../values/items.ts";
import { namedFamily, ownerFields } from "./named.ts";

export const victims = namedFamily({
  kind: "victim",
  segment: "victims",
  noun: "victim",
  entity: "Victim",
  keyParam: "victimId",
  filters: () => ({ name: nameColumn("item.name_key") }),
  listKeys: () => ["victim"],
  itemKey: () => "victim",
  viewOf: (viewer, _items, form) => (item) => ({
    id: item.id,
    name: item.name,
    ...ownerFields(viewer, form),
    webLink: `${viewer.origin}/victims/${item.id}`,
    ...(form === "mixed" ? { org: fieldsOf(item).org } : fieldsOf(item)),
  }),
});
