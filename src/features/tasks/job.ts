import { ownersWithDueItems } from "../../core/items/index.ts";
import { jobKind, jobType, serverScopes } from "../../core/jobs/index.ts";
import { SECOND } from "../../values/time.ts";
import { raiseDueFlags } from "./tasks.ts";

export const taskDeadlinesJob = jobKind({
  type: jobType("task deadlines"),
  every: 5 * SECOND,
  async run(context) {
    const due = await ownersWithDueItems(context.store, "task");
    for await (const scope of serverScopes(context, due, "Pass a task's deadline")) await raiseDueFlags(scope);
  },
});
