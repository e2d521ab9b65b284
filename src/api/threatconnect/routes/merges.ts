// Two groups become one, and two again.
import { mergeGroups, partsOfGroup, suggestMerges, unmergeGroup } from "../../../core/knowledge/index.ts";
import { hasIdAmong } from "../../../core/query/index.ts";
import { GROUP_PATH, groupIn, itemQuery, listedFrom, pageQuery, route } from "../../../core/routes/index.ts";
import { integer, object } from "../../../values/fields.ts";
import { groups } from "../families/groups.ts";
import * as schema from "../schema/index.ts";

const path = `${GROUP_PATH}/merge`;

export const mergeRoutes = [
  route({
    method: "GET",
    path,
    summary: "List the groups that the group is made of",
    query: pageQuery,
    returns: schema.GroupPart.list,
    handle: async (call) =>
      listedFrom("part", await partsOfGroup(call.scope, groupIn(call)), call.query, (part) => part),
  }),
  route({
    method: "GET",
    path: `${path}/suggestions`,
    summary: "List the groups that share a name, an alias or an external id with the group",
    query: pageQuery,
    returns: schema.MergeSuggestion.list,
    handle: async (call) =>
      listedFrom(
        "suggestion",
        await suggestMerges(call.scope, groupIn(call)),
        call.query,
        ({ group: { id, type, name }, shared }) => ({ id, type, name, shared }),
      ),
  }),
  route({
    method: "POST",
    path,
    action: "Merge another group into the group",
    query: itemQuery,
    body: object({ id: integer(1) }),
    returns: schema.Group,
    handle: async (call) => groups.written(call, await mergeGroups(call.scope, groupIn(call), call.body.id)),
  }),
  route({
    method: "DELETE",
    path,
    action: "Unmerge the group",
    query: itemQuery,
    returns: schema.Group.list,
    async handle(call) {
      const parted = await unmergeGroup(call.scope, groupIn(call));
      const query = { ...call.query, resultLimit: parted.length };
      return groups.list(
        { ...call, query },
        undefined,
        hasIdAmong(
          call.scope,
          parted.map(({ id }) => id),
        ),
      );
    },
  }),
];
