import { MINUTE, startOfDay } from "../model/time.ts";
import { noteYesterday, ownersToNote } from "../store/metrics/owner-metrics.ts";
import type { JobKind } from "./job.ts";
import { serverScopes } from "./server-scope.ts";

/** It has work only in the first minute of a day, or on the first start after one. */
export const ownerMetricsJob: JobKind = {
  name: "owner metrics",
  every: MINUTE,
  async run(context) {
    const today = startOfDay(Date.now());
    for await (const scope of serverScopes(context, await ownersToNote(context.store, today), this.name)) {
      await noteYesterday(scope, today);
      context.log.info({ owner: scope.owner.id }, "noted yesterday's metrics");
    }
  },
};
