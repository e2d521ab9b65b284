import type { Actor } from "../../core/access/index.ts";
import { bodyBytes, listed, listedFrom, pageFrom, pageQuery, param, route, saved } from "../../core/routes/index.ts";
import { allOptional, flag, line, object, oneOf, parse, several, text } from "../../values/fields.ts";
import { WARNING_LIST_TYPES } from "../../values/warnings/list-types.ts";
import { requestFields, urlField } from "../downloads/index.ts";
import { changeWarningList } from "./change.ts";
import { addEntries, removeEntries, warningEntries } from "./entries.ts";
import { addFromUrl, refreshWarningList } from "./fetched.ts";
import type { BlockLists, Saved } from "./save.ts";
import * as schema from "./schema.ts";
import { addFromFile } from "./upload.ts";
import { warningListView } from "./views.ts";
import { allWarningLists, findWarningList, removeWarningList } from "./warning-lists.ts";

const ONE = "/warningLists/:name";

const about = allOptional({ name: line(200), description: text(2000) });
const { type, dryRun, force } = allOptional({ type: oneOf(WARNING_LIST_TYPES), dryRun: flag, force: flag });

const savedView = (actor: Actor, { list, ...outcome }: Saved, isDryRun?: boolean) =>
  saved(!outcome.replaced && !isDryRun, { warningList: warningListView(actor, list), ...outcome });

export const warningListRoutes = (blockLists: BlockLists) => [
  route({
    method: "GET",
    path: "/warningLists",
    summary: "List the warning lists",
    query: pageQuery,
    returns: schema.WarningList.list,
    handle: async ({ scope, query }) =>
      listedFrom("warningList", await allWarningLists(scope), query, (list) => warningListView(scope, list)),
  }),
  route({
    method: "POST",
    path: "/warningLists",
    action: "Add or replace a warning list",
    query: object({ ...about, type, dryRun, ...allOptional({ fileName: line(200) }) }),
    upload: "application/octet-stream",
    returns: schema.WarningList,
    async handle({ scope, query: { dryRun, ...options }, request }) {
      const bytes = bodyBytes(request, scope.directory.setting("maxUploadBytes"), "The warning list");
      return savedView(scope, await addFromFile(scope, bytes, options, { blockLists, dryRun }), dryRun);
    },
  }),
  route({
    method: "POST",
    path: "/warningListSources",
    action: "Add or replace a warning list from a URL",
    query: object({ dryRun }),
    body: object({ url: urlField, ...requestFields, ...about, type, force }),
    returns: schema.WarningList,
    handle: async ({ scope, query: { dryRun }, body }) =>
      savedView(scope, await addFromUrl(scope, body, { blockLists, dryRun }), dryRun),
  }),
  route({
    method: "GET",
    path: ONE,
    summary: "Read a warning list",
    returns: schema.WarningList,
    handle: async ({ scope, params }) => ({
      warningList: warningListView(scope, await findWarningList(scope, param(params, "name"))),
    }),
  }),
  route({
    method: "GET",
    path: `${ONE}/entries`,
    summary: "List the entries of a warning list",
    query: pageQuery,
    returns: schema.WarningListEntry.list,
    async handle({ scope, params, query }) {
      const page = await warningEntries(scope, param(params, "name"), pageFrom(query));
      const comments = page.rows.flatMap(({ entry, comment }) => (comment ? { entry, comment } : []));
      return { ...listed("entry", page, ({ entry }) => entry), ...(comments.length > 0 && { comments }) };
    },
  }),
  route({
    method: "POST",
    path: `${ONE}/entries`,
    action: "Add entries to a warning list",
    query: object({ dryRun }),
    body: object({ entries: several(text(1_000_000)), description: about.description, type }),
    returns: schema.WarningList,
    async handle({ scope, params, query: { dryRun }, body }) {
      const { name } = parse(object({ name: line(200) }), params);
      return savedView(scope, await addEntries(scope, name, body, { blockLists, dryRun }), dryRun);
    },
  }),
  route({
    method: "DELETE",
    path: `${ONE}/entries`,
    action: "Remove entries from a warning list",
    query: object({ entry: several(line(8192), 1000) }),
    returns: schema.WarningList,
    handle: async ({ scope, params, query }) =>
      savedView(scope, await removeEntries(scope, param(params, "name"), query.entry, { blockLists })),
  }),
  route({
    method: "POST",
    path: `${ONE}/refresh`,
    action: "Refresh a warning list",
    query: object({ force }),
    returns: schema.WarningList,
    async handle({ scope, params, query }) {
      const { list, ...outcome } = await refreshWarningList(scope, param(params, "name"), query.force);
      return { warningList: warningListView(scope, list), ...outcome };
    },
  }),
  route({
    method: "PUT",
    path: ONE,
    action: "Rename or describe a warning list",
    summary: "Change a warning list's name, description, URL or interval",
    body: object({ ...about, ...requestFields, ...allOptional({ url: urlField }) }),
    returns: schema.WarningList,
    handle: async ({ scope, params, body }) => ({
      warningList: warningListView(scope, await changeWarningList(scope, blockLists, param(params, "name"), body)),
    }),
  }),
  route({
    method: "DELETE",
    path: ONE,
    action: "Remove a warning list",
    handle: ({ scope, params }) => removeWarningList(scope, param(params, "name")),
  }),
];
