import { bodyBytes, listed, listedFrom, pageFrom, pageQuery, param, route, saved } from "../../core/routes/index.ts";
import { allOptional, given, line, object, oneOf, text } from "../../values/fields.ts";
import { formatSeconds } from "../../values/time.ts";
import { WARNING_LIST_TYPES } from "../../values/warnings/matcher.ts";
import * as schema from "./schema.ts";
import {
  addWarningList,
  allWarningLists,
  BUILT_IN,
  changeWarningList,
  findWarningList,
  removeWarningList,
  type WarningList,
  warningEntries,
} from "./warning-lists.ts";

const view = ({ id, name, description, type, size, created_at, changed_at }: WarningList): schema.WarningList => ({
  name,
  description,
  type,
  count: size,
  builtIn: id === BUILT_IN,
  dateAdded: formatSeconds(created_at),
  lastModified: formatSeconds(changed_at),
});

const fields = allOptional({ name: line(200), description: text(2000) });

export const warningListRoutes = [
  route({
    method: "GET",
    path: "/warningLists",
    summary: "List the warning lists",
    query: pageQuery,
    returns: schema.WarningList.list,
    handle: async ({ scope, query }) => listedFrom("warningList", await allWarningLists(scope), query, view),
  }),
  route({
    method: "POST",
    path: "/warningLists",
    action: "Add or replace a warning list",
    query: object({ ...fields, ...allOptional({ type: oneOf(WARNING_LIST_TYPES), fileName: line(200) }) }),
    upload: "application/octet-stream",
    returns: schema.WarningList,
    async handle({ scope, query, request }) {
      const bytes = bodyBytes(request, scope.directory.setting("maxUploadBytes"), "The warning list");
      const { list, replaced, ...rejections } = await addWarningList(scope, bytes, query);
      return saved(!replaced, { warningList: view(list), replaced, ...rejections });
    },
  }),
  route({
    method: "GET",
    path: "/warningLists/:name",
    summary: "Read a warning list",
    returns: schema.WarningList,
    handle: async ({ scope, params }) => ({ warningList: view(await findWarningList(scope, param(params, "name"))) }),
  }),
  route({
    method: "GET",
    path: "/warningLists/:name/entries",
    summary: "List the entries of a warning list",
    query: pageQuery,
    returns: schema.WarningListEntry.list,
    handle: async ({ scope, params, query }) =>
      listed("entry", await warningEntries(scope, param(params, "name"), pageFrom(query)), (entry) => entry),
  }),
  route({
    method: "PUT",
    path: "/warningLists/:name",
    action: "Rename or describe a warning list",
    body: object(fields),
    returns: schema.WarningList,
    handle: async ({ scope, params, body }) => ({
      warningList: view(await changeWarningList(scope, param(params, "name"), given(body))),
    }),
  }),
  route({
    method: "DELETE",
    path: "/warningLists/:name",
    action: "Remove a warning list",
    handle: ({ scope, params }) => removeWarningList(scope, param(params, "name")),
  }),
];
