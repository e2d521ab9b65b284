import type { Tx } from "../../../core/access/index.ts";
import { createTag, deleteTag, findTag, listTags, taggedWith, updateTag } from "../../../core/metadata/index.ts";
import { renameTagInPublications } from "../../../core/publishing/index.ts";
import {
  type Call,
  filterFields,
  listed,
  pageFields,
  pageFrom,
  param,
  route,
  saved,
} from "../../../core/routes/index.ts";
import { renameInWatches } from "../../../features/alerts/index.ts";
import {
  checkNoListAvoids,
  deletionReport,
  forecastRemovals,
  renameTagInLists,
} from "../../../features/block-lists/index.ts";
import { Deletion, ListForecast } from "../../../features/block-lists/schema.ts";
import { renameTagInFeeds } from "../../../features/feeds/index.ts";
import { allOptional, flag, object, optional, text } from "../../../values/fields.ts";
import { tagName } from "../../../values/records.ts";
import { placeOf, readRoutes } from "../families/family.ts";
import { mainFamilies } from "../families/index.ts";
import * as schema from "../schema/index.ts";
import { tagView } from "../views/metadata.ts";

async function followRename(tx: Tx, old: string, name: string): Promise<void> {
  await renameTagInLists(tx, old, name);
  await renameInWatches(tx, "tag", old, name);
  await renameTagInFeeds(tx, old, name);
  await renameTagInPublications(tx, old, name);
}

const one = "/tags/:tagName";
const description = optional(text(10_000));
const nameIn = ({ params }: Call) => param(params, "tagName").trim();
const within = async (call: Call) => taggedWith((await findTag(call.scope, nameIn(call))).id);

export const tagRoutes = [
  route({
    method: "GET",
    path: "/tags",
    summary: "List the tags",
    query: object({ ...pageFields, ...filterFields, detailed: optional(flag) }),
    returns: schema.Tag.list,
    async handle(call) {
      const { scope, query } = call;
      return listed("tag", await listTags(scope, query, pageFrom(query)), (tag) => tagView(call, tag, query.detailed));
    },
  }),
  route({
    method: "GET",
    path: one,
    summary: "Read one tag",
    returns: schema.Tag,
    handle: async (call) => ({ tag: tagView(call, await findTag(call.scope, nameIn(call)), true) }),
  }),
  route({
    method: "POST",
    path: "/tags",
    action: "Create the tag",
    body: object({ name: tagName, description }),
    returns: schema.Tag,
    async handle(call) {
      const { created, tag } = await createTag(call.scope, call.body.name, call.body.description);
      return saved(created, { tag: tagView(call, tag, true) });
    },
  }),
  route({
    method: "PUT",
    path: one,
    action: "Rename or describe the tag",
    body: object({ ...allOptional({ name: tagName }), description }),
    returns: schema.Tag,
    handle: async (call) => ({
      tag: tagView(call, await updateTag(call.scope, nameIn(call), call.body, followRename), true),
    }),
  }),
  route({
    method: "DELETE",
    path: one,
    action: "Delete the tag from every item",
    returns: Deletion,
    handle: (call) =>
      deletionReport(call.scope, call.scope.owner, () => deleteTag(call.scope, nameIn(call), checkNoListAvoids)),
  }),
  route({
    method: "GET",
    path: `${one}/removalForecast`,
    summary: "Say what deleting the tag would take off the block lists",
    returns: ListForecast,
    async handle(call) {
      const { name } = await findTag(call.scope, nameIn(call));
      return { removedFromLists: await forecastRemovals(call.scope, call.scope.owner, { deletedTag: name }) };
    },
  }),
  ...mainFamilies.flatMap((family) => readRoutes(placeOf(family), { path: one, words: "with the tag", within })),
];
