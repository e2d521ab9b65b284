import { nameColumn } from "../../../core/query/index.ts";
import { fieldsOf } from "../../../values/items.ts";
import { type AssetType, findAssetType } from "../../../values/types/asset-types.ts";
import * as schema from "../schema/index.ts";
import { namedFamily } from "./named.ts";

function assetFamily(
  kind: AssetType["kind"],
  noun: string,
  entity: typeof schema.VictimAsset,
  parentSegment: string,
  listKeys: (typedKey?: string) => string[],
) {
  const keyOf = (type: string) => findAssetType(kind, type, "name").entity;
  return namedFamily({
    kind,
    segment: `${kind}s`,
    noun,
    entity,
    typeParam: "assetType",
    keyParam: "assetId",
    typeAt: (branch) => findAssetType(kind, branch, "branch").name,
    filters: () => ({ name: nameColumn("item.name_key") }),
    listKeys: (type) => listKeys(type && keyOf(type)),
    itemKey: keyOf,
    viewOf:
      ({ origin }) =>
      (item) => ({
        id: item.id,
        name: item.name,
        type: item.type,
        webLink: `${origin}/${parentSegment}/${item.parent_id}`,
        ...fieldsOf(item),
      }),
  });
}

export const victimAssets = assetFamily("victimAsset", "victim asset", schema.VictimAsset, "victims", () => [
  "victimAsset",
]);

// A typed list has two keys: the specification names the first, and tcex reads the second.
export const adversaryAssets = assetFamily(
  "adversaryAsset",
  "adversary asset",
  schema.AdversaryAsset,
  "groups",
  (typedKey) => (typedKey ? ["bucketAsset", typedKey] : ["bucketAsset"]),
);
