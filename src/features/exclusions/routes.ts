import { created, listedFrom, pageQuery, param, route } from "../../core/routes/index.ts";
import { flag, line, object, optional, text } from "../../values/fields.ts";
import type { Exclusion } from "../../values/indicators/exclusions.ts";
import { formatSeconds } from "../../values/time.ts";
import { forecastRemovals, reportingRemovals } from "../block-lists/index.ts";
import { addExclusion, planExclusion, removeExclusion } from "./exclusions.ts";
import * as schema from "./schema.ts";

const exclusionView = ({ id, type, summary, subdomains, created_at }: Exclusion): schema.Exclusion => ({
  id,
  type,
  value: summary,
  subdomains: subdomains === 1,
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
    query: object({ dryRun: optional(flag) }),
    body: object({ type: line(), value: text(), subdomains: optional(flag) }),
    returns: schema.Exclusion,
    async handle({ scope, query, body }) {
      // This also refuses a bad request before any list is worked on.
      const { exclusion, exclusions } = planExclusion(scope, body);
      if (query.dryRun) {
        const removedFromLists = await forecastRemovals(scope, undefined, { exclusions });
        return { exclusion: exclusionView(exclusion), removedFromLists };
      }
      const { result, removedFromLists } = await reportingRemovals(scope, undefined, () => addExclusion(scope, body));
      return created({ exclusion: exclusionView(result), removedFromLists });
    },
  }),
  route({
    method: "DELETE",
    path: "/admin/exclusions/:type/:value",
    action: "Remove an exclusion",
    handle: ({ scope, params }) => removeExclusion(scope, param(params, "type"), param(params, "value")),
  }),
];
