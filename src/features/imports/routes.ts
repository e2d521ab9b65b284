import type { Scope } from "../../core/access/index.ts";
import { claimedBy } from "../../core/claims/index.ts";
import {
  Answer,
  accepted,
  bodyBytes,
  idParam,
  type Locate,
  listed,
  narrowedList,
  pageFrom,
  pageQuery,
  route,
} from "../../core/routes/index.ts";
import { invalid } from "../../values/errors.ts";
import { allOptional, flag, line, object, several } from "../../values/fields.ts";
import { forecastRemovals, ListForecast } from "../block-lists/index.ts";
import {
  findImport,
  type ImportJob,
  listImports,
  rejectionsOf,
  reportOf,
  scopeOfImport,
  startImport,
} from "./imports.ts";
import { keptReportOf } from "./kept-report.ts";
import { importFields, overrule } from "./options.ts";
import * as schema from "./schema.ts";
import { cancelImport, startUndo } from "./undo.ts";
import { importView } from "./views.ts";

const locate: Locate = (caller, params) => scopeOfImport(caller, idParam(params, "importId"));
const importData = async (scope: Scope, job: ImportJob) => ({
  import: { ...importView(scope, job, await rejectionsOf(scope, job)), ...(await keptReportOf(scope, job)) },
});

export const importRoutes = [
  route({
    method: "POST",
    path: "/imports",
    action: "Start an import",
    query: object({
      ...importFields,
      overrule,
      ...allOptional({ fileName: line(500), dryRun: flag, leaveOut: several(line(10_000), 1000) }),
      ...allOptional({ report: flag, reportName: line(500) }),
    }),
    upload: "application/octet-stream",
    returns: schema.Import,
    async handle({ scope, request, query: { fileName, dryRun = false, leaveOut, report, reportName, ...options } }) {
      if (/^multipart\//i.test(request.headers["content-type"] ?? ""))
        throw invalid("Send the file itself as the body, not a form. Send several files as a zip.");
      const bytes = bodyBytes(request, scope.directory.setting("maxUploadBytes"), "The file");
      const input = { fileName, options, leaveOut, reportName, keepsReport: report ?? reportName !== undefined };
      return accepted(await importData(scope, await startImport(scope, input, bytes, dryRun)));
    },
  }),
  route({
    method: "GET",
    path: "/imports",
    summary: "List the imports, newest first",
    query: pageQuery,
    returns: schema.Import.list,
    handle: async ({ scope, query }) =>
      listed("import", await listImports(scope, pageFrom(query)), (job) => importView(scope, job)),
  }),
  route({
    method: "GET",
    path: "/imports/:importId",
    summary: "Read an import's progress and result",
    returns: schema.Import,
    locate,
    handle: async ({ scope, params }) => importData(scope, await findImport(scope, idParam(params, "importId"))),
  }),
  route({
    method: "GET",
    path: "/imports/:importId/removalForecast",
    summary: "Say what undoing the import would take off the block lists",
    returns: ListForecast,
    locate,
    async handle({ scope, params }) {
      const { id, input } = await findImport(scope, idParam(params, "importId"));
      const withdrawnSource = { id, name: input.options.source ?? input.fileName ?? "" };
      return { removedFromLists: await forecastRemovals(scope, scope.owner, { withdrawnSource }) };
    },
  }),
  route({
    method: "POST",
    path: "/imports/:importId/undo",
    action: "Undo an import",
    returns: schema.Import,
    locate,
    async handle({ scope, params }) {
      const job = await startUndo(scope, idParam(params, "importId"));
      return new Answer(reportOf(job).undo?.isComplete ? 200 : 202, await importData(scope, job));
    },
  }),
  route({
    method: "POST",
    path: "/imports/:importId/cancel",
    action: "Cancel an import",
    returns: schema.Import,
    locate,
    async handle({ scope, params }) {
      const data = await importData(scope, await cancelImport(scope, idParam(params, "importId")));
      return new Answer(data.import.status === "undoing" ? 202 : 200, data);
    },
  }),
  narrowedList({
    lists: "indicator",
    path: "/imports/:importId",
    words: "that the import brought",
    locate,
    within: async ({ scope, params }) => claimedBy((await findImport(scope, idParam(params, "importId"))).id),
  }),
];
