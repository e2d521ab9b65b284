// A task's fields, and the flags that its deadlines raise.

import type { Millis } from "../../values/time.ts";
import type { TASK_STATUSES } from "../../values/types/task-statuses.ts";

const DEADLINES = [
  ["dueDate", "overdue"],
  ["reminderDate", "reminded"],
  ["escalationDate", "escalated"],
] as const;

type DateField = (typeof DEADLINES)[number][0];
type FlagField = (typeof DEADLINES)[number][1];

export type TaskFields = {
  status: (typeof TASK_STATUSES)[number];
  description?: string;
  /** The deadlines that have raised their flag. Each does so once, so a user can lower it again. */
  passed: DateField[];
} & Partial<Record<DateField, Millis>> &
  Record<FlagField, boolean>;

/** A date of null is cleared. */
export type TaskChanges = Partial<
  Pick<TaskFields, "status" | "description" | FlagField> & Record<DateField, Millis | null>
>;

export const newTask = (): TaskFields => ({
  status: "Not Started",
  passed: [],
  overdue: false,
  reminded: false,
  escalated: false,
});

/**
 * The task after `changes`, and after every deadline up to `now` has raised its flag. A flag that is given in `changes`
 * is left as given by this call, even if its deadline has passed.
 */
export function advanceTask(before: TaskFields, changes: TaskChanges, now: Millis): TaskFields {
  const task = {
    ...before,
    status: changes.status ?? before.status,
    description: changes.description ?? before.description,
  };
  const isDone = task.status === "Completed";
  for (const [date, flag] of DEADLINES) {
    const given = changes[date];
    const isMoved = given !== undefined && (given ?? undefined) !== before[date];
    if (isMoved) task[date] = given ?? undefined;
    if (isMoved || (flag === "overdue" && isDone && before.status !== "Completed")) {
      task.passed = task.passed.filter((one) => one !== date);
      task[flag] = false;
    }
    const hasCome = !isDone && (task[date] ?? Number.POSITIVE_INFINITY) <= now && !task.passed.includes(date);
    if (changes[flag] !== undefined) task[flag] = changes[flag];
    else if (hasCome) Object.assign(task, { [flag]: true, passed: [...task.passed, date] });
  }
  return task;
}

export function nextDeadline(task: TaskFields): Millis | null {
  const pending = DEADLINES.flatMap(([date]) => (task.passed.includes(date) ? [] : (task[date] ?? [])));
  return pending.length === 0 || task.status === "Completed" ? null : Math.min(...pending);
}

/** The flags that deadlines have raised between two states of a task. A deadline that was moved may pass again. */
export const newlyRaised = (before: TaskFields, after: TaskFields): FlagField[] =>
  DEADLINES.filter(
    ([date]) => after.passed.includes(date) && !(before.passed.includes(date) && before[date] === after[date]),
  ).map(([, flag]) => flag);
