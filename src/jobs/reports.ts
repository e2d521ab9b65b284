import { MINUTE } from "../model/time.ts";
import { ownersDueForReport, runReport } from "../store/reports.ts";
import { systemScope } from "../store/scope.ts";
import type { JobKind } from "./job.ts";

export const reportJob: JobKind = {
  name: "bulk reports",
  every: MINUTE,
  async run({ store, signal }) {
    const directory = await store.directory();
    for (const id of await ownersDueForReport(store, Date.now())) {
      signal.throwIfAborted();
      const owner = directory.owners.get(id);
      if (owner) await runReport(systemScope(store, directory, owner, this.name));
    }
  },
};
