import { z } from "zod";
import { all, boolean, dateTime, shape, string } from "../../values/entities.ts";
import { TASK_STATUSES } from "../../values/types/task-statuses.ts";
import * as accounts from "../accounts/schema.ts";

/** The fields that a task has beyond those of every item. */
export const taskFields = shape(
  {
    status: z.enum(TASK_STATUSES),
    ...all(boolean, "overdue", "reminded", "escalated"),
    ...all(z.array(accounts.User.schema), "assignee", "escalatee"),
  },
  { description: string, ...all(dateTime, "dueDate", "reminderDate", "escalationDate") },
).shape;
