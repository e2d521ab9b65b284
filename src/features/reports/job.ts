import { jobKind, jobType, serverScopes } from "../../core/jobs/index.ts";
import { MINUTE } from "../../values/time.ts";
import { ownersDueForReport, runReport } from "./reports.ts";

export const reportJob = jobKind({
  type: jobType("bulk reports"),
  every: MINUTE,
  async run(context) {
    const due = await ownersDueForReport(context.store, Date.now());
    for await (const scope of serverScopes(context, due, this.type.name)) await runReport(scope);
  },
});
