import { created, listedFrom, pageQuery, param, route } from "../../core/routes/index.ts";
import { line, object, text } from "../../values/fields.ts";
import type { Exclusion } from "../../values/indicators/exclusions.ts";
import { formatSeconds } from "../../values/time.ts";
import { addExclusion, removeExclusion } from "./exclusions.ts";
import * as schema from "./schema.ts";

const exclusionView = ({ id, type, summary, created_at }: Exclusion): schema.Exclusion => ({
  id,
  type,
  value: summary,
  dateAdded: formatSeconds(created_at),
});

export const exclusionAdminRoutes = [
  route({
    method: "GET",
    path: "/admin/exclusions",
    summary: "List the exclusions",
    query: pageQuery,
    returns: schema.Exclusion.list,
    handle: ({ scope, query }) => listedFrom("exclusion", scope.directory.exclusions.all, query, exclusionView),
  }),
  route({
    method: "POST",
    path: "/admin/exclusions",
    action: "Exclude a value",
    body: object({ type: line(), value: text() }),
    returns: schema.Exclusion,
    handle: async ({ scope, body }) =>
      created({ exclusion: exclusionView(await addExclusion(scope, body.type, body.value)) }),
  }),
  route({
    method: "DELETE",
    path: "/admin/exclusions/:type/:value",
    action: "Remove an exclusion",
    handle: ({ scope, params }) => removeExclusion(scope, param(params, "type"), param(params, "value")),
  }),
];
