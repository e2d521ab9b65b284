import { createGroup, updateGroup } from "../../../core/items/index.ts";
import {
  type Call,
  clearedIn,
  clearing,
  createLinked,
  createQuery,
  param,
  route,
  saved,
  updateQuery,
} from "../../../core/routes/index.ts";
import { parse } from "../../../values/fields.ts";
import { LENIENT } from "../../../values/leniency.ts";
import { groupSchema } from "../../../values/records.ts";
import { type GroupType, groupTypes } from "../../../values/types/group-types.ts";
import { deleteRoute, placeOf, readRoutes } from "../families/family.ts";
import { groups } from "../families/groups.ts";
import * as schema from "../schema/index.ts";

const place = placeOf(groups);

/** The route's own schema takes all that any caller may send. This reads the body again, as strictly as this caller needs. */
const readFields = ({ leniency, sent }: Call, type: GroupType, required: readonly string[], clearable: string[] = []) =>
  parse(clearing(clearable, groupSchema(type, leniency, required)), sent);

/** The optional fields that have no empty value of their own, as text has. What is known of a file is not among them. */
const clearableFields = ({ fields, requiredOnCreate, defaults = {} }: GroupType) =>
  Object.entries(fields)
    .filter(
      ([name]) => !requiredOnCreate?.includes(name) && !(name in defaults) && !["fileSize", "malware"].includes(name),
    )
    .flatMap(([name, field]) => (field.safeParse("").success ? [] : name));

function writeRoutes(type: GroupType) {
  const [onCreate, onUpdate] = [["name", ...(type.requiredOnCreate ?? [])], type.requiredOnUpdate ?? []];
  const clearable = clearableFields(type);
  const noun = type.name.toLowerCase();
  return [
    route({
      method: "POST",
      path: `/groups/${type.branch}`,
      action: `Create the ${noun}`,
      query: createQuery,
      body: groupSchema(type, LENIENT, onCreate),
      returns: schema.Group,
      async handle(call) {
        const { created, item } = await createLinked(
          call,
          (scope) => createGroup(scope, type, readFields(call, type, onCreate)),
          ({ item: { id } }) => ({ kind: "group", id }),
        );
        return saved(created, await groups.written(call, item));
      },
    }),
    route({
      method: "PUT",
      path: `/groups/${type.branch}/:groupId`,
      action: `Change the ${noun}`,
      query: updateQuery,
      body: clearing(clearable, groupSchema(type, LENIENT, [])),
      returns: schema.Group,
      locate: place.locate,
      async handle(call) {
        const ref = groups.ref(call, type.branch, param(call.params, "groupId"));
        const fields = readFields(call, type, call.query.partial ? [] : onUpdate, clearable);
        return groups.written(call, await updateGroup(call.scope, type, ref, fields, clearedIn(call.sent, clearable)));
      },
    }),
  ];
}

export const groupRoutes = [...readRoutes(place), ...groupTypes.flatMap(writeRoutes), deleteRoute(place)];
