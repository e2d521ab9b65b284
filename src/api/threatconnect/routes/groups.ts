import { createGroup, updateGroup } from "../../../core/items/index.ts";
import { type Call, itemQuery, param, route, saved } from "../../../core/routes/index.ts";
import { parse } from "../../../values/fields.ts";
import { groupSchema } from "../../../values/records.ts";
import { type GroupType, groupTypes } from "../../../values/types/group-types.ts";
import { deleteRoute, placeOf, readRoutes } from "../families/family.ts";
import { groups } from "../families/groups.ts";
import * as schema from "../schema/index.ts";

const place = placeOf(groups);

/** The route's own schema takes what either dialect may send. This holds the caller to theirs. */
const inDialect = ({ scope, sent }: Call, type: GroupType, required: readonly string[]) =>
  parse(groupSchema(type, scope.dialect, required), sent);

function writeRoutes(type: GroupType) {
  const [onCreate, onUpdate] = [["name", ...(type.requiredOnCreate ?? [])], type.requiredOnUpdate ?? []];
  const noun = type.name.toLowerCase();
  return [
    route({
      method: "POST",
      path: `/groups/${type.branch}`,
      action: `Create the ${noun}`,
      query: itemQuery,
      body: groupSchema(type, "TC", onCreate),
      returns: schema.Group,
      async handle(call) {
        const { created, item } = await createGroup(call.scope, type, inDialect(call, type, onCreate));
        return saved(created, await groups.written(call, item));
      },
    }),
    route({
      method: "PUT",
      path: `/groups/${type.branch}/:groupId`,
      action: `Change the ${noun}`,
      query: itemQuery,
      body: groupSchema(type, "TC", onUpdate),
      returns: schema.Group,
      locate: place.locate,
      async handle(call) {
        const ref = groups.ref(call, type.branch, param(call.params, "groupId"));
        return await groups.written(call, await updateGroup(call.scope, type, ref, inDialect(call, type, onUpdate)));
      },
    }),
  ];
}

export const groupRoutes = [...readRoutes(place), ...groupTypes.flatMap(writeRoutes), deleteRoute(place)];
