import { createPlainItem, updatePlainItem } from "../../../core/items/index.ts";
import { created, route, success } from "../../../core/routes/index.ts";
import { allOptional, line, object, text } from "../../../values/fields.ts";
import { deleteRoute, itemQuery, placeOf, readRoutes } from "../families/family.ts";
import { victims } from "../families/victims.ts";

const place = placeOf(victims);

const body = object({
  name: line(),
  ...allOptional({
    description: text(),
    org: text(500),
    suborg: text(500),
    workLocation: text(500),
    nationality: text(500),
  }),
}).transform(({ name, ...fields }) => ({ name, fields }));

export const victimRoutes = [
  ...readRoutes(place),
  route({
    method: "POST",
    path: place.paths.all,
    summary: "Create the victim",
    query: itemQuery,
    body,
    returns: "Victim",
    handle: async (call) =>
      created(await victims.written(call, await createPlainItem(call.scope, "victim", "Victim", call.body))),
  }),
  route({
    method: "PUT",
    path: place.paths.one,
    summary: "Change the victim",
    query: itemQuery,
    body,
    returns: "Victim",
    locate: place.locate,
    handle: async (call) =>
      success(await victims.written(call, await updatePlainItem(call.scope, place.ref(call), call.body))),
  }),
  deleteRoute(place),
];
