// A webLink holds only an id. This route tells what it names, and where the API has it.
import type { ItemRow } from "../../db/tables.ts";
import { findAssetType } from "../../model/asset-types.ts";
import { groupTypeNamed } from "../../model/group-types.ts";
import { scopeHolding } from "../../store/items.ts";
import { findItem } from "../../store/read-gate.ts";
import type { Scope } from "../../store/scope.ts";
import { success } from "../envelope.ts";
import { idParam, type Route, route } from "../route.ts";

function pathOf({ directory }: Scope, { id, kind, type, name, parent_id }: ItemRow): string {
  if (kind === "indicator") return `/indicators/${directory.types.named(type).branches[0]}/${encodeURIComponent(name)}`;
  if (kind === "group") return `/groups/${groupTypeNamed(type).branch}/${id}`;
  if (kind === "task" || kind === "victim") return `/${kind}s/${id}`;
  const parent = kind === "victimAsset" ? "/victims" : "/groups/adversaries";
  return `${parent}/${parent_id}/${kind}s/${findAssetType(kind, type, "name").branch}/${id}`;
}

export const locateItem: Route["locate"] = (caller, params) => scopeHolding(caller, { id: idParam(params, "itemId") });

export const itemRoutes = [
  route({
    method: "GET",
    path: "/items/:itemId",
    summary: "Find any item by its id",
    returns: "ItemAddress",
    locate: locateItem,
    async handle({ scope, params }) {
      const item = await findItem(scope, { id: idParam(params, "itemId") });
      const { id, kind, type, name } = item;
      return success({ item: { id, kind, type, name, ownerName: scope.owner.name, path: pathOf(scope, item) } });
    },
  }),
];
