import { MINUTE, startOfDay } from "../model/time.ts";
import { noteYesterday, ownersToNote } from "../store/owner-metrics.ts";
import type { JobKind } from "./job.ts";

/** It has work only in the first minute of a day, or on the first start after one. */
export const ownerMetricsJob: JobKind = {
  name: "owner metrics",
  every: MINUTE,
  async run({ store, signal, log }) {
    const [directory, today] = [await store.directory(), startOfDay(Date.now())];
    for (const id of await ownersToNote(store, today)) {
      signal.throwIfAborted();
      const owner = directory.owners.get(id);
      if (!owner) continue;
      await noteYesterday(store, directory, owner, today);
      log.info({ owner: id }, "noted yesterday's metrics");
    }
  },
};
