import { COSTS } from "../../core/admission/index.ts";
import { listedFrom, pageFields, route } from "../../core/routes/index.ts";
import { object, optional, time } from "../../values/fields.ts";
import { DAY } from "../../values/time.ts";
import { sourceReport } from "./report.ts";
import { SourceScore } from "./schema.ts";

const USUAL_PERIOD = 30 * DAY;

export const sourceReportRoute = route({
  method: "GET",
  path: "/sourceReport",
  summary: "Compare the sources by what they bring and catch",
  query: object({ ...pageFields, since: optional(time) }),
  returns: SourceScore.list,
  cost: () => COSTS.stream,
  async handle({ scope, query }) {
    const scores = await sourceReport(scope, query.since ?? Date.now() - USUAL_PERIOD);
    return listedFrom("sourceScore", scores, query, (score) => score);
  },
});
