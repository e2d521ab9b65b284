import type { JobKind } from "../../core/jobs/index.ts";
import { serverScopes } from "../../core/jobs/index.ts";
import { MINUTE } from "../../values/time.ts";
import { ownersDueForReport, runReport } from "./reports.ts";

export const reportJob: JobKind = {
  name: "bulk reports",
  every: MINUTE,
  async run(context) {
    const due = await ownersDueForReport(context.store, Date.now());
    for await (const scope of serverScopes(context, due, this.name)) await runReport(scope);
  },
};
