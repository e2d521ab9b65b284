import { jobKind, jobType, serverScopes } from "../../core/jobs/index.ts";
import { MINUTE, startOfDay } from "../../values/time.ts";
import { cautiousNow } from "../health/index.ts";
import { ownersMissingYesterday, saveYesterday } from "./owner-metrics.ts";

/**
 * Saves yesterday's figures. It has work only in the first minute of a day, or when the server was off at that time.
 */
export const ownerMetricsJob = jobKind({
  type: jobType("owner metrics"),
  every: MINUTE,
  async run(context) {
    const today = startOfDay(await cautiousNow(context.store));
    for await (const scope of serverScopes(
      context,
      await ownersMissingYesterday(context.store, today),
      this.type.name,
    )) {
      await saveYesterday(scope, today);
      context.log.info({ owner: scope.owner.id }, "noted yesterday's metrics");
    }
  },
});
