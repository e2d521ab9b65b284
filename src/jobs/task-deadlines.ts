import { SECOND } from "../model/time.ts";
import { ownersWithDueTasks, raiseDueFlags } from "../store/tasks.ts";
import type { JobKind } from "./job.ts";
import { serverScopes } from "./server-scope.ts";

export const taskDeadlinesJob: JobKind = {
  name: "task deadlines",
  every: 5 * SECOND,
  async run(context) {
    const due = await ownersWithDueTasks(context.store.engine);
    for await (const scope of serverScopes(context, due, "Pass a task's deadline")) await raiseDueFlags(scope);
  },
};
