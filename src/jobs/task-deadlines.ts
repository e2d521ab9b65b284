import { SECOND } from "../model/time.ts";
import { systemScope } from "../store/scope.ts";
import { ownersWithDueTasks, raiseDueFlags } from "../store/tasks.ts";
import type { JobKind } from "./job.ts";

export const taskDeadlinesJob: JobKind = {
  name: "task deadlines",
  every: 5 * SECOND,
  async run({ store }) {
    const directory = await store.directory();
    for (const id of await ownersWithDueTasks(store.engine)) {
      const owner = directory.owners.get(id);
      if (owner) await raiseDueFlags(systemScope(store, directory, owner, "Pass a task's deadline"));
    }
  },
};
