import { createGroup, updateGroup } from "../../../core/items/index.ts";
import { type Call, itemQuery, param, route, saved } from "../../../core/routes/index.ts";
import { parse } from "../../../values/fields.ts";
import { LENIENT } from "../../../values/leniency.ts";
import { groupSchema } from "../../../values/records.ts";
import { type GroupType, groupTypes } from "../../../values/types/group-types.ts";
import { deleteRoute, placeOf, readRoutes } from "../families/family.ts";
import { groups } from "../families/groups.ts";
import * as schema from "../schema/index.ts";

const place = placeOf(groups);

/** The route's own schema takes all that any caller may send. This reads the body again, as strictly as this caller needs. */
const readFields = ({ leniency, sent }: Call, type: GroupType, required: readonly string[]) =>
  parse(groupSchema(type, leniency, required), sent);

function writeRoutes(type: GroupType) {
  const [onCreate, onUpdate] = [["name", ...(type.requiredOnCreate ?? [])], type.requiredOnUpdate ?? []];
  const noun = type.name.toLowerCase();
  return [
    route({
      method: "POST",
      path: `/groups/${type.branch}`,
      action: `Create the ${noun}`,
      query: itemQuery,
      body: groupSchema(type, LENIENT, onCreate),
      returns: schema.Group,
      async handle(call) {
        const { created, item } = await createGroup(call.scope, type, readFields(call, type, onCreate));
        return saved(created, await groups.written(call, item));
      },
    }),
    route({
      method: "PUT",
      path: `/groups/${type.branch}/:groupId`,
      action: `Change the ${noun}`,
      query: itemQuery,
      body: groupSchema(type, LENIENT, onUpdate),
      returns: schema.Group,
      locate: place.locate,
      async handle(call) {
        const ref = groups.ref(call, type.branch, param(call.params, "groupId"));
        return groups.written(call, await updateGroup(call.scope, type, ref, readFields(call, type, onUpdate)));
      },
    }),
  ];
}

export const groupRoutes = [...readRoutes(place), ...groupTypes.flatMap(writeRoutes), deleteRoute(place)];
