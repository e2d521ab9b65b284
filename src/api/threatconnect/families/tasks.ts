import { peopleOf } from "../../../core/records/index.ts";
import { personView } from "../../../features/accounts/index.ts";
import { taskFieldsOf, taskFilters } from "../../../features/tasks/index.ts";
import { formatSeconds, timeIfSet } from "../../../values/time.ts";
import * as schema from "../schema/index.ts";
import { namedFamily, ownerFields } from "./named.ts";

export const tasks = namedFamily({
  kind: "task",
  segment: "tasks",
  noun: "task",
  entity: schema.Task,
  keyParam: "taskId",
  filters: () => taskFilters,
  listKeys: () => ["task"],
  itemKey: () => "task",
  async viewOf(viewer, items, viewKind) {
    const people = await peopleOf(viewer.scope, items);
    return (item) => {
      const { status, description, overdue, reminded, escalated, dueDate, reminderDate, escalationDate } =
        taskFieldsOf(item);
      return {
        id: item.id,
        name: item.name,
        ...ownerFields(viewer, viewKind),
        dateAdded: formatSeconds(item.date_added),
        webLink: `${viewer.origin}/tasks/${item.id}`,
        status,
        description,
        overdue,
        reminded,
        escalated,
        dueDate: timeIfSet(dueDate),
        reminderDate: timeIfSet(reminderDate),
        escalationDate: timeIfSet(escalationDate),
        assignee: people(item.id, "assignee").map(personView),
        escalatee: people(item.id, "escalatee").map(personView),
      };
    };
  },
});
