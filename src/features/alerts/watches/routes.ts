import type { Scope } from "../../../core/access/index.ts";
import { created, listedFrom, pageQuery, param, route } from "../../../core/routes/index.ts";
import type { WatchRow } from "../../../db/tables.ts";
import { CLEARANCES, clearanceAt } from "../../../values/access.ts";
import { allOptional, line, object, oneOf } from "../../../values/fields.ts";
import { formatSeconds } from "../../../values/time.ts";
import * as schema from "../schema.ts";
import { addWatch, changeWatch, findWatch, removeWatch, watchesIn } from "./watches.ts";

const ONE = "/watches/:name";

const settings = allOptional({
  name: line(200),
  filters: line(10_000).meta({ description: "The filters of the list of indicators." }),
  words: line(2000).meta({ description: "As in a search. They are also looked for in the values of indicators." }),
  clearance: oneOf(CLEARANCES).meta({ description: "Who may see the watch and its alerts. The default is clear." }),
});

const watchView = ({ owner }: Scope, watch: WatchRow): schema.Watch => ({
  id: watch.id,
  name: watch.name,
  ownerName: owner.name,
  filters: watch.filters ?? undefined,
  words: watch.words ?? undefined,
  clearance: clearanceAt(watch.level),
  since: formatSeconds(watch.created_at),
  problem: watch.problem ?? undefined,
});

export const watchRoutes = [
  route({
    method: "GET",
    path: "/watches",
    summary: "List the watches",
    query: pageQuery,
    returns: schema.Watch.list,
    handle: async ({ scope, query }) =>
      listedFrom("watch", await watchesIn(scope).orderBy("name_key").execute(), query, (one) => watchView(scope, one)),
  }),
  route({
    method: "POST",
    path: "/watches",
    action: "Add a watch",
    body: object({ ...settings, name: line(200) }),
    returns: schema.Watch,
    handle: async ({ scope, body }) => created({ watch: watchView(scope, await addWatch(scope, body)) }),
  }),
  route({
    method: "GET",
    path: ONE,
    summary: "Read a watch",
    returns: schema.Watch,
    handle: async ({ scope, params }) => ({ watch: watchView(scope, await findWatch(scope, param(params, "name"))) }),
  }),
  route({
    method: "PUT",
    path: ONE,
    action: "Change a watch",
    body: object(settings).meta({
      description: "A field that is left out stays. Filters and words replace each other.",
    }),
    returns: schema.Watch,
    handle: async ({ scope, params, body }) => ({
      watch: watchView(scope, await changeWatch(scope, param(params, "name"), body)),
    }),
  }),
  route({
    method: "DELETE",
    path: ONE,
    action: "Remove a watch",
    handle: ({ scope, params }) => removeWatch(scope, param(params, "name")),
  }),
];
