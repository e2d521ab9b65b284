import { nameColumn } from "../../../core/query/index.ts";
import { fieldsOf } from "../../../values/items.ts";
import * as schema from "../schema/index.ts";
import { namedFamily, ownerFields } from "./named.ts";

export const victims = namedFamily({
  kind: "victim",
  segment: "victims",
  noun: "victim",
  entity: schema.Victim,
  keyParam: "victimId",
  filters: () => ({ name: nameColumn("item.name_key") }),
  listKeys: () => ["victim"],
  itemKey: () => "victim",
  viewOf: (viewer, _items, viewKind) => (item) => ({
    id: item.id,
    name: item.name,
    ...ownerFields(viewer, viewKind),
    webLink: `${viewer.origin}/victims/${item.id}`,
    ...(viewKind === "mixed" ? { org: fieldsOf(item).org?.toString() } : fieldsOf(item)),
  }),
});
