import { findItem } from "../../../core/access/index.ts";
import { COSTS } from "../../../core/admission/index.ts";
import { tryGroupFile, tryGroupWithXid, uploadGroupFile } from "../../../core/items/index.ts";
import {
  bodyBytes,
  type Call,
  download,
  fileOfType,
  param,
  plainSuccess,
  type Route,
  route,
} from "../../../core/routes/index.ts";
import { notFound } from "../../../values/errors.ts";
import { flag, line, object, optional } from "../../../values/fields.ts";
import { fieldsOf } from "../../../values/items.ts";
import { quote } from "../../../values/text.ts";
import { type GroupType, groupTypes } from "../../../values/types/group-types.ts";
import { placeOf } from "../families/family.ts";
import { groups } from "../families/groups.ts";

const { locate } = placeOf(groups);

function fileRoutes(type: GroupType, contentType: string): Route[] {
  const one = `/groups/${type.branch}/:groupId`;
  const noun = type.name.toLowerCase();
  const groupIn = (call: Call) => findItem(call.scope, groups.ref(call, type.branch, param(call.params, "groupId")));
  const upload = (method: "POST" | "PUT") =>
    route({
      method,
      path: `${one}/upload`,
      action: `${method === "POST" ? "Upload" : "Upload or replace"} the ${noun}'s file`,
      query: object({ updateIfExists: optional(flag), fileName: optional(line(500)) }),
      upload: "application/octet-stream",
      returns: plainSuccess,
      locate,
      async handle(call) {
        const { scope, params, query, request } = call;
        // tcex uploads the files of a batch by the XIDs of their groups.
        const group = (await tryGroupWithXid(scope, type, param(params, "groupId"))) ?? (await groupIn(call));
        const bytes = bodyBytes(request, scope.directory.setting("maxUploadBytes"), "The file");
        await uploadGroupFile(scope, group, bytes, method === "PUT" || Boolean(query.updateIfExists), query.fileName);
      },
    });
  return [
    upload("POST"),
    upload("PUT"),
    route({
      method: "GET",
      path: `${one}/download`,
      summary: `Download the ${noun}'s file`,
      returns: fileOfType(contentType),
      cost: () => 0,
      locate,
      async handle(call) {
        const group = await groupIn(call);
        const file = await tryGroupFile(call.scope, group);
        if (!file) throw notFound(`nothing has been uploaded to ${quote(group.name)}.`);
        await call.ticket.reserve(Math.min(file.size, COSTS.storedStream));
        return download(file.read(), contentType, String(fieldsOf(group).fileName ?? group.name), file.size);
      },
    }),
  ];
}

export const groupFileRoutes = groupTypes.flatMap((type) =>
  type.contentType ? fileRoutes(type, type.contentType) : [],
);
