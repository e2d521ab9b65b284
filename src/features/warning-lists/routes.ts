import {
  acknowledged,
  bodyBytes,
  listed,
  listedFrom,
  pageFrom,
  pageQuery,
  param,
  route,
  saved,
  success,
} from "../../core/routes/index.ts";
import { allOptional, given, line, object, oneOf, text } from "../../values/fields.ts";
import { formatSeconds } from "../../values/time.ts";
import { WARNING_LIST_TYPES } from "../../values/warnings/matcher.ts";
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

const view = ({ id, name, description, type, size, created_at, changed_at }: WarningList) => ({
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
    returns: "WarningList[]",
    handle: async ({ scope, query }) => listedFrom("warningList", await allWarningLists(scope), query, view),
  }),
  route({
    method: "POST",
    path: "/warningLists",
    summary: "Add or replace a warning list",
    query: object({ ...fields, ...allOptional({ type: oneOf(WARNING_LIST_TYPES), fileName: line(200) }) }),
    upload: "application/octet-stream",
    returns: "WarningList",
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
    returns: "WarningList",
    handle: async ({ scope, params }) =>
      success({ warningList: view(await findWarningList(scope, param(params, "name"))) }),
  }),
  route({
    method: "GET",
    path: "/warningLists/:name/entries",
    summary: "List the entries of a warning list",
    query: pageQuery,
    returns: "WarningListEntry[]",
    handle: async ({ scope, params, query }) =>
      listed("entry", await warningEntries(scope, param(params, "name"), pageFrom(query)), (entry) => entry),
  }),
  route({
    method: "PUT",
    path: "/warningLists/:name",
    summary: "Rename or describe a warning list",
    body: object(fields),
    returns: "WarningList",
    handle: async ({ scope, params, body }) =>
      success({ warningList: view(await changeWarningList(scope, param(params, "name"), given(body))) }),
  }),
  route({
    method: "DELETE",
    path: "/warningLists/:name",
    summary: "Remove a warning list",
    handle: ({ scope, params }) => removeWarningList(scope, param(params, "name")).then(acknowledged),
  }),
];
