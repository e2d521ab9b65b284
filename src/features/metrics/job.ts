import type { JobKind } from "../../core/jobs/index.ts";
import { serverScopes } from "../../core/jobs/index.ts";
import { MINUTE, startOfDay } from "../../values/time.ts";
import { noteYesterday, ownersToNote } from "./owner-metrics.ts";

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
