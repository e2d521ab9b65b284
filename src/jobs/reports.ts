import { MINUTE } from "../model/time.ts";
import { ownersDueForReport, runReport } from "../store/reports.ts";
import type { JobKind } from "./job.ts";
import { serverScopes } from "./server-scope.ts";

export const reportJob: JobKind = {
  name: "bulk reports",
  every: MINUTE,
  async run(context) {
    const due = await ownersDueForReport(context.store, Date.now());
    for await (const scope of serverScopes(context, due, this.name)) await runReport(scope);
  },
};
