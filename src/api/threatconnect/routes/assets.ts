// The assets of a victim or an adversary.

import { findItem } from "../../../core/access/index.ts";
import { assetsOf, createPlainItem, deleteItem, updatePlainItem } from "../../../core/items/index.ts";
import {
  type Call,
  created,
  idParam,
  itemQuery,
  type Locate,
  type Route,
  requireUnlessPartial,
  route,
  updateQuery,
} from "../../../core/routes/index.ts";
import { allOptional, line, object, text } from "../../../values/fields.ts";
import type { ItemRef } from "../../../values/items.ts";
import { type AssetType, assetTypesOf } from "../../../values/types/asset-types.ts";
import { adversaryAssets, victimAssets } from "../families/assets.ts";
import { placeOf, readRoutes } from "../families/family.ts";
import { groups } from "../families/groups.ts";
import type { NamedFamily } from "../families/named.ts";
import { victims } from "../families/victims.ts";
import type * as schema from "../schema/index.ts";

interface Parent {
  path: string;
  noun: string;
  locate?: Locate;
  ref(call: Call): ItemRef & { id: number };
}

function writeRoutes(parent: Parent, family: NamedFamily<schema.VictimAsset>, type: AssetType): Route[] {
  const [main, ...others] = type.fields;
  const all = `${parent.path}/${family.segment}/${type.branch}`;
  const required = { [main]: line(2000) };
  const details = Object.fromEntries(others.map((name) => [name, text(500)]));
  const shared = { returns: family.entity, locate: parent.locate };
  const ref = (call: Call): ItemRef => ({
    kind: type.kind,
    type: type.name,
    id: idParam(call.params, "assetId"),
    parentId: parent.ref(call).id,
  });
  return [
    route({
      method: "POST",
      path: all,
      action: `Add an asset to the ${parent.noun}`,
      query: itemQuery,
      body: object({ ...required, ...allOptional(details) }).transform((fields) => ({
        name: String(fields[main]),
        fields,
      })),
      ...shared,
      handle: async (call) =>
        created(
          await family.written(
            call,
            await createPlainItem(call.scope, type.kind, type.name, call.body, parent.ref(call)),
          ),
        ),
    }),
    route({
      method: "PUT",
      path: `${all}/:assetId`,
      action: `Change the ${family.noun}`,
      query: updateQuery,
      body: object(allOptional({ ...required, ...details })).transform((fields) => ({ name: fields[main], fields })),
      ...shared,
      async handle(call) {
        requireUnlessPartial(call, required);
        return family.written(call, await updatePlainItem(call.scope, ref(call), call.body));
      },
    }),
    route({
      method: "DELETE",
      path: `${all}/:assetId`,
      action: `Delete the ${family.noun}`,
      locate: parent.locate,
      handle: (call) => deleteItem(call.scope, ref(call)),
    }),
  ];
}

function assetRoutes(parent: Parent, family: NamedFamily<schema.VictimAsset>, kind: AssetType["kind"]): Route[] {
  const within = async (call: Call) => assetsOf((await findItem(call.scope, parent.ref(call))).id);
  return [
    ...readRoutes(placeOf(family), {
      path: parent.path,
      words: `of the ${parent.noun}`,
      locate: parent.locate,
      within,
    }),
    ...assetTypesOf(kind).flatMap((type) => writeRoutes(parent, family, type)),
  ];
}

export const victimAssetRoutes = assetRoutes(
  {
    path: "/victims/:victimId",
    noun: "victim",
    locate: placeOf(victims).locate,
    ref: ({ params }) => ({ kind: "victim", id: idParam(params, "victimId") }),
  },
  victimAssets,
  "victimAsset",
);

export const adversaryAssetRoutes = assetRoutes(
  {
    path: "/groups/adversaries/:groupId",
    noun: "adversary",
    locate: placeOf(groups).locate,
    ref: ({ params }) => ({ kind: "group", type: "Adversary", id: idParam(params, "groupId") }),
  },
  adversaryAssets,
  "adversaryAsset",
);
