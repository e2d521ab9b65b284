import {
  findPublication,
  listPublications,
  type Publication,
  packageText,
  publish,
} from "../../../core/publishing/index.ts";
import {
  type Call,
  download,
  fileOfType,
  idParam,
  listed,
  pageFrom,
  pageQuery,
  route,
} from "../../../core/routes/index.ts";
import { allOptional, flag, line, listOf, object } from "../../../values/fields.ts";
import { labelName } from "../../../values/records.ts";
import { formatSeconds } from "../../../values/time.ts";
import { placeOf } from "../families/family.ts";
import { groups } from "../families/groups.ts";
import * as schema from "../schema/index.ts";

const { paths, ref, locate } = placeOf(groups);
const all = `${paths.one}/publish`;

const publicationIn = (call: Call) => findPublication(call.scope, ref(call), idParam(call.params, "publicationId"));

const publicationView = (publication: Publication) => ({
  id: publication.id,
  dateAdded: formatSeconds(publication.created_at),
  groupCount: publication.groups,
  indicatorCount: publication.indicators,
  targetOwner: publication.target_owner ?? undefined,
});

export const publicationRoutes = [
  route({
    method: "POST",
    path: all,
    action: "Publish the group",
    body: object(
      allOptional({ securityLabelList: listOf(labelName, 1000), excludeUnlabeled: flag, targetOwner: line() }),
    ),
    returns: schema.Publication,
    locate,
    handle: async (call) => ({
      publication: publicationView(await publish(call.scope, ref(call), call.body, call.body.targetOwner)),
    }),
  }),
  route({
    method: "GET",
    path: all,
    summary: "List the group's publications",
    query: pageQuery,
    returns: schema.Publication.list,
    locate,
    handle: async (call) =>
      listed("publication", await listPublications(call.scope, ref(call), pageFrom(call.query)), publicationView),
  }),
  route({
    method: "GET",
    path: `${all}/:publicationId`,
    summary: "Read one publication",
    returns: schema.Publication,
    locate,
    handle: async (call) => ({ publication: publicationView(await publicationIn(call)) }),
  }),
  route({
    method: "GET",
    path: `${all}/:publicationId/download`,
    summary: "Download a publication as a batch file",
    returns: fileOfType("application/json"),
    locate,
    async handle(call) {
      const { id } = await publicationIn(call);
      return download(packageText(call.scope, id), "application/json", `publication-${id}.json`);
    },
  }),
];
