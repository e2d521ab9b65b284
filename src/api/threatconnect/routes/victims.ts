import { createPlainItem, updatePlainItem } from "../../../core/items/index.ts";
import { created, itemQuery, requireUnlessPartial, route, updateQuery } from "../../../core/routes/index.ts";
import { allOptional, line, object, text } from "../../../values/fields.ts";
import { deleteRoute, placeOf, readRoutes } from "../families/family.ts";
import { victims } from "../families/victims.ts";
import * as schema from "../schema/index.ts";

const place = placeOf(victims);

const required = { name: line() };
const others = {
  description: text(),
  org: text(500),
  suborg: text(500),
  workLocation: text(500),
  nationality: text(500),
};

export const victimRoutes = [
  ...readRoutes(place),
  route({
    method: "POST",
    path: place.paths.all,
    action: "Create the victim",
    query: itemQuery,
    body: object({ ...required, ...allOptional(others) }).transform(({ name, ...fields }) => ({ name, fields })),
    returns: schema.Victim,
    handle: async (call) =>
      created(await victims.written(call, await createPlainItem(call.scope, "victim", "Victim", call.body))),
  }),
  route({
    method: "PUT",
    path: place.paths.one,
    action: "Change the victim",
    query: updateQuery,
    body: object(allOptional({ ...required, ...others })),
    returns: schema.Victim,
    locate: place.locate,
    async handle(call) {
      requireUnlessPartial(call, required);
      const { name, ...fields } = call.body;
      return victims.written(call, await updatePlainItem(call.scope, place.ref(call), { name, fields }));
    },
  }),
  deleteRoute(place),
];
