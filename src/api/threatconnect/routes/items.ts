// A webLink holds only an id. This route tells which item has that id, and gives the item's path in the API.

import type { Scope } from "../../../core/access/index.ts";
import { findItem, tryItem } from "../../../core/access/index.ts";
import { holderOf } from "../../../core/knowledge/index.ts";
import { idParam, locateItem, route } from "../../../core/routes/index.ts";
import type { ItemRow } from "../../../db/tables.ts";
import { findAssetType } from "../../../values/types/asset-types.ts";
import { groupTypeNamed } from "../../../values/types/group-types.ts";
import * as schema from "../schema/index.ts";

function pathOf({ directory }: Scope, { id, kind, type, name, parent_id }: ItemRow): string {
  if (kind === "indicator") return `/indicators/${directory.types.named(type).branches[0]}/${encodeURIComponent(name)}`;
  if (kind === "group") return `/groups/${groupTypeNamed(type).branch}/${id}`;
  if (kind === "task" || kind === "victim") return `/${kind}s/${id}`;
  const parent = kind === "victimAsset" ? "/victims" : "/groups/adversaries";
  return `${parent}/${parent_id}/${kind}s/${findAssetType(kind, type, "name").branch}/${id}`;
}

export const itemRoutes = [
  route({
    method: "GET",
    path: "/items/:itemId",
    summary: "Find any item by its id",
    returns: schema.ItemAddress,
    locate: locateItem,
    async handle({ scope, params }) {
      // A link to a group that has become part of another leads to that one.
      const asked = idParam(params, "itemId");
      const item =
        (await tryItem(scope, { id: await holderOf(scope, asked) })) ?? (await findItem(scope, { id: asked }));
      const { id, kind, type, name } = item;
      return { item: { id, kind, type, name, ownerName: scope.owner.name, path: pathOf(scope, item) } };
    },
  }),
];
