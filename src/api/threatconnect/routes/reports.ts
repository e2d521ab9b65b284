// Bulk reports. Each is streamed a chunk at a time, and no faster than the client reads.

import { Readable } from "node:stream";
import { readAhead } from "../../../core/jobs/index.ts";
import { Answer, fileOfType, route, streamed } from "../../../core/routes/index.ts";
import {
  lastRun,
  REPORT_INTERVAL,
  type ReportRun,
  reportedIndicators,
  reportedScores,
  runReport,
} from "../../../features/reports/index.ts";
import { csvLine } from "../../../formats/table/write-csv.ts";
import { Refusal } from "../../../values/errors.ts";
import { flag, object, optional } from "../../../values/fields.ts";
import { quote } from "../../../values/text.ts";
import { formatSeconds } from "../../../values/time.ts";
import * as schema from "../schema/index.ts";
import { indicatorView } from "../views/indicator.ts";
import { viewsWithIncluded } from "../views/metadata.ts";
import type { Viewer } from "../views/viewer.ts";

async function* csvReport({ scope }: Viewer, run: ReportRun): AsyncGenerator<string> {
  yield csvLine(["Type", "Value", "Rating", "Confidence"]);
  for await (const rows of readAhead(reportedScores(scope, run))) {
    let lines = "";
    for (const { type, name, rating, confidence } of rows) {
      lines += csvLine([type, name, rating?.toFixed(2) ?? "null", confidence ?? "null"]);
    }
    yield lines;
  }
}

// Labels are included, so that a report that is loaded into another owner keeps its markings.
const INCLUDED = { tags: true, attributes: true, labels: true };

async function* jsonReport(viewer: Viewer, run: ReportRun): AsyncGenerator<string> {
  yield '{"indicator":[';
  let separator = "";
  for await (const items of readAhead(reportedIndicators(viewer.scope, run))) {
    const views = await viewsWithIncluded(viewer, items, INCLUDED, (item) =>
      // A record without a verdict is loaded as malicious, so only the other verdicts need to be written.
      Object.assign(indicatorView(viewer, item, "mixed"), { verdict: item.verdict ?? undefined }),
    );
    yield separator + JSON.stringify(views).slice(1, -1);
    separator = ",\n";
  }
  yield "]}\n";
}

const formats = [
  { name: "JSON", setting: "bulkJsonEnabled", mediaType: "application/json", write: jsonReport },
  { name: "CSV", setting: "bulkCsvEnabled", mediaType: "text/csv", write: csvReport },
] as const;

export const reportRoutes = [
  route({
    method: "GET",
    path: "/indicators/bulk",
    summary: "Read the status of the bulk reports",
    returns: schema.BulkStatus,
    async handle({ scope }) {
      const { directory, owner } = scope;
      // Before the first download, the status gives the present time. Running the report here would make that download
      // stale.
      const ranAt = (await lastRun(scope))?.run_at ?? Date.now();
      const bulkStatus = {
        name: owner.name,
        csvEnabled: directory.setting("bulkCsvEnabled", owner),
        jsonEnabled: directory.setting("bulkJsonEnabled", owner),
        nextRun: formatSeconds(ranAt + REPORT_INTERVAL),
        lastRun: formatSeconds(ranAt),
        status: "Complete",
      };
      return { status: "Success" as const, data: { bulkStatus }, bulkStatus };
    },
  }),
  ...formats.map(({ name, setting, mediaType, write }) =>
    route({
      method: "GET",
      path: `/indicators/bulk/${name.toLowerCase()}`,
      summary: `Download the ${name} bulk report`,
      query: object({ runNow: optional(flag) }),
      returns: name === "JSON" ? streamed(schema.BulkReport) : fileOfType(mediaType),
      async handle(call) {
        const { scope, query } = call;
        if (!scope.directory.setting(setting, scope.owner)) {
          const cause = `the setting ${setting} is false in ${quote(scope.owner.name)}`;
          throw new Refusal("switchedOff", `The ${name} bulk report is switched off: ${cause}.`);
        }
        const run = (!query.runNow && (await lastRun(scope))) || (await runReport(scope));
        return new Answer(200, Readable.from(write(call, run), { objectMode: false }), { "content-type": mediaType });
      },
    }),
  ),
];
