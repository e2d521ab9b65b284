import type { JobKind } from "../../core/jobs/index.ts";
import { serverScopes } from "../../core/jobs/index.ts";
import { SECOND } from "../../values/time.ts";
import { ownersWithDueTasks, raiseDueFlags } from "./tasks.ts";

export const taskDeadlinesJob: JobKind = {
  name: "task deadlines",
  every: 5 * SECOND,
  async run(context) {
    const due = await ownersWithDueTasks(context.store.engine);
    for await (const scope of serverScopes(context, due, "Pass a task's deadline")) await raiseDueFlags(scope);
  },
};
