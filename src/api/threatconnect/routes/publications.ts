import {
  type Candidate,
  findPublication,
  forecastWithdrawal,
  listPublications,
  type Outcome,
  type Publication,
  packageText,
  previewPublication,
  publish,
  withdrawPublication,
} from "../../../core/publishing/index.ts";
import {
  type Call,
  download,
  fileOfType,
  idParam,
  listed,
  listedFrom,
  pageFrom,
  pageQuery,
  route,
} from "../../../core/routes/index.ts";
import { notFound } from "../../../values/errors.ts";
import { allOptional, flag, integer, line, listOf, object } from "../../../values/fields.ts";
import { labelName, tagName } from "../../../values/records.ts";
import { shorten } from "../../../values/text.ts";
import { formatSeconds } from "../../../values/time.ts";
import { placeOf } from "../families/family.ts";
import { groups } from "../families/groups.ts";
import * as schema from "../schema/index.ts";

const { paths, ref, locate } = placeOf(groups);
const all = `${paths.one}/publish`;

const idIn = ({ params }: Call) => idParam(params, "publicationId");
const publicationIn = (call: Call) => findPublication(call.scope, ref(call), idIn(call));

function publicationView({ scope }: Call, publication: Publication & Partial<Outcome>): schema.Publication {
  const { id, state, target_id, target_owner, leftBehind, withdrawn } = publication;
  const { securityLabelList, excludeUnlabeled } = JSON.parse(publication.rules);
  return {
    id,
    dateAdded: formatSeconds(publication.created_at),
    status: state,
    groupCount: publication.groups,
    indicatorCount: publication.indicators,
    targetOwner: scope.directory.owners.get(target_id ?? 0)?.name ?? target_owner ?? undefined,
    ...{ securityLabelList, excludeUnlabeled, leftBehind, withdrawn },
  };
}

const LONGEST_SHOWN = 2000;

function candidateView({ item, snapshot, labels, tags, attributes, file, leftOut }: Candidate) {
  const { type, name, summary, tag, securityLabel, xid, fileText, ...rest } = snapshot.record;
  const fields = Object.entries(rest).flatMap(([field, value]) =>
    value === undefined || value === "" || value === summary ? [] : [[field, shorten(String(value), LONGEST_SHOWN)]],
  );
  return {
    id: item.id,
    kind: item.kind,
    type,
    name: item.name,
    fields: Object.fromEntries(fields),
    tags: tags.map((one) => one.name),
    securityLabels: labels,
    attributes: attributes.map(({ id, type, value, source, labels, leftOut }) => ({
      id,
      type,
      value: shorten(value, LONGEST_SHOWN),
      source: source ?? undefined,
      securityLabels: labels,
      leftOut,
    })),
    file: file && { ...file, name: String(rest.fileName ?? item.name) },
    leftOut,
  };
}

const ids = listOf(integer(1), 100_000);
const body = object(
  allOptional({
    targetOwner: line(),
    securityLabelList: listOf(labelName, 1000),
    excludeUnlabeled: flag,
    excludeItems: ids,
    excludeAttributes: ids,
    excludeFiles: ids,
    excludeTags: listOf(tagName),
    fingerprint: line(100),
  }),
);

export const publicationRoutes = [
  route({
    method: "POST",
    path: all,
    action: "Publish the group",
    body,
    returns: schema.Publication,
    locate,
    handle: async (call) => ({ publication: publicationView(call, await publish(call.scope, ref(call), call.body)) }),
  }),
  route({
    method: "POST",
    path: `${all}/preview`,
    action: "List all that publishing the group would share and withdraw",
    query: pageQuery,
    body,
    returns: schema.PublicationPreview,
    locate,
    async handle(call) {
      const preview = await previewPublication(call.scope, ref(call), call.body, pageFrom(call.query));
      const { fingerprint, counts, tags, chosen, withdrawn } = preview;
      return {
        preview: {
          fingerprint,
          groupCount: counts.groups,
          indicatorCount: counts.indicators,
          attributeCount: counts.attributes,
          fileCount: counts.files,
          leftOutCount: counts.leftOut,
          itemCount: preview.total,
          items: preview.candidates.map(candidateView),
          tags,
          ...chosen,
          withdrawn,
        },
      };
    },
  }),
  route({
    method: "GET",
    path: `${all}/:publicationId/removalForecast`,
    summary: "Say what withdrawing a publication would do to each of its copies",
    query: pageQuery,
    returns: schema.WithdrawnCopy.list,
    locate,
    handle: async (call) =>
      listedFrom("withdrawn", await forecastWithdrawal(call.scope, ref(call), idIn(call)), call.query, (copy) => copy),
  }),
  route({
    method: "DELETE",
    path: `${all}/:publicationId`,
    action: "Withdraw the publication",
    returns: schema.Publication,
    locate,
    handle: async (call) => ({
      publication: publicationView(call, await withdrawPublication(call.scope, ref(call), idIn(call))),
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
      listed("publication", await listPublications(call.scope, ref(call), pageFrom(call.query)), (one) =>
        publicationView(call, one),
      ),
  }),
  route({
    method: "GET",
    path: `${all}/:publicationId`,
    summary: "Read one publication",
    returns: schema.Publication,
    locate,
    handle: async (call) => ({ publication: publicationView(call, await publicationIn(call)) }),
  }),
  route({
    method: "GET",
    path: `${all}/:publicationId/download`,
    summary: "Download a publication as a batch file",
    returns: fileOfType("application/json"),
    locate,
    async handle(call) {
      const { id, state } = await publicationIn(call);
      if (state === "withdrawn") throw notFound(`the publication ${id} has been withdrawn.`);
      return download(packageText(call.scope, id), "application/json", `publication-${id}.json`);
    },
  }),
];
