import { placeOf, readRoutes } from "../../api/threatconnect/families/family.ts";
import { indicators } from "../../api/threatconnect/families/indicators.ts";
import type { Scope } from "../../core/access/index.ts";
import { claimedBy, claimsOn } from "../../core/claims/index.ts";
import {
  Answer,
  bodyBytes,
  idParam,
  listed,
  listedFrom,
  pageFrom,
  pageQuery,
  type Route,
  route,
  success,
} from "../../core/routes/index.ts";
import { invalid } from "../../values/errors.ts";
import { allOptional, flag, line, object } from "../../values/fields.ts";
import {
  findImport,
  type ImportJob,
  listImports,
  rejectionsOf,
  reportOf,
  scopeOfImport,
  startImport,
  startUndo,
} from "./imports.ts";
import { importFields } from "./options.ts";
import { claimView, importView } from "./views.ts";

const indicator = placeOf(indicators);
const locate: Route["locate"] = (caller, params) => scopeOfImport(caller, idParam(params, "importId"));
const importData = async (scope: Scope, job: ImportJob) =>
  success({ import: importView(scope, job, await rejectionsOf(scope, job)) });

export const importRoutes = [
  route({
    method: "POST",
    path: "/imports",
    summary: "Start an import",
    query: object({ ...importFields, ...allOptional({ fileName: line(500), dryRun: flag }) }),
    upload: "application/octet-stream",
    returns: "Import",
    async handle({ scope, request, query: { fileName, dryRun = false, ...options } }) {
      if (/^multipart\//i.test(request.headers["content-type"] ?? ""))
        throw invalid("Send the file itself as the body, not a form.");
      const bytes = bodyBytes(request, scope.directory.setting("maxUploadBytes"), "The file");
      return new Answer(202, await importData(scope, await startImport(scope, { fileName, options }, bytes, dryRun)));
    },
  }),
  route({
    method: "GET",
    path: "/imports",
    summary: "List the imports, newest first",
    query: pageQuery,
    returns: "Import[]",
    handle: async ({ scope, query }) =>
      listed("import", await listImports(scope, pageFrom(query)), (job) => importView(scope, job)),
  }),
  route({
    method: "GET",
    path: "/imports/:importId",
    summary: "Read an import's progress and result",
    returns: "Import",
    locate,
    handle: async ({ scope, params }) => importData(scope, await findImport(scope, idParam(params, "importId"))),
  }),
  route({
    method: "POST",
    path: "/imports/:importId/undo",
    summary: "Undo an import",
    returns: "Import",
    locate,
    async handle({ scope, params }) {
      const job = await startUndo(scope, idParam(params, "importId"));
      return new Answer(reportOf(job).undo?.isComplete ? 200 : 202, await importData(scope, job));
    },
  }),
  ...readRoutes(indicator, {
    path: "/imports/:importId",
    words: "that the import brought",
    locate,
    within: async ({ scope, params }) => claimedBy((await findImport(scope, idParam(params, "importId"))).id),
  }),
  route({
    method: "GET",
    path: `${indicator.paths.one}/sources`,
    summary: "List who claims the indicator",
    query: pageQuery,
    returns: "Source[]",
    handle: async (call) =>
      listedFrom("source", await claimsOn(call.scope, indicator.ref(call)), call.query, claimView),
  }),
];
