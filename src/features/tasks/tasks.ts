import type { Account, Scope } from "../../core/access/index.ts";
import { findItem, note, type Tx, type VisibleItem, write } from "../../core/access/index.ts";
import { raiseAlert } from "../../core/alerts/index.ts";
import { addPlainItem, changePlainItem, wakeItems } from "../../core/items/index.ts";
import {
  type FilterTable,
  filter,
  flagField,
  nameColumn,
  numberColumn,
  textField,
  timeField,
} from "../../core/query/index.ts";
import { hasPerson, peopleOf, setPeople } from "../../core/records/index.ts";
import type { Duty, ItemRow } from "../../db/tables.ts";
import { notFound } from "../../values/errors.ts";
import { oneOf, parse } from "../../values/fields.ts";
import { fieldsOf, groupBy, type ItemRef, packFields } from "../../values/items.ts";
import { quote } from "../../values/text.ts";
import { TASK_STATUSES } from "../../values/types/task-statuses.ts";
import { advanceTask, newlyRaised, newTask, nextDeadline, type TaskChanges, type TaskFields } from "./deadlines.ts";

export const DUTIES = ["assignee", "escalatee"] as const;

export type TaskInput = TaskChanges & { name?: string } & Partial<Record<Duty, string[]>>;

export const taskFieldsOf = (item: ItemRow) => fieldsOf(item) as TaskFields;

/** Finds a user by their name or by their access id. */
const tryPerson = ({ directory }: Scope, name: string) =>
  directory.accountNamed(name) ?? directory.accountWithAccessId(name);

function memberNamed(scope: Scope, name: string): Account {
  const account = tryPerson(scope, name);
  if (!account?.memberships.has(scope.owner.id))
    throw notFound(`${quote(name)} is not a member of ${quote(scope.owner.name)}.`);
  return account;
}

const personFilter = (duty: Duty) =>
  filter("text", "=", (scope, _operator, name) => hasPerson(duty, tryPerson(scope, name)?.id ?? 0));

const status = oneOf(TASK_STATUSES);

export const taskFilters: FilterTable = {
  name: nameColumn("item.name_key"),
  dateAdded: numberColumn("time", "<>", "item.date_added"),
  dueDate: timeField("dueDate"),
  status: textField("status", "=!", (value) => parse(status, value, "The filter status")),
  assignee: personFilter("assignee"),
  escalatee: personFilter("escalatee"),
  overdue: flagField("overdue"),
  escalated: flagField("escalated"),
  reminded: flagField("reminded"),
};

function columnsAfter(tx: Tx, before: TaskFields, changes: TaskChanges): Pick<ItemRow, "fields" | "wake_at"> {
  const task = advanceTask(before, changes, tx.now);
  return { fields: packFields(task), wake_at: nextDeadline(task) };
}

/** One alert for each kind of deadline that has passed, however many tasks it is about. */
async function alertOfDeadlines(tx: Tx, edits: readonly { before?: ItemRow; after: ItemRow }[]): Promise<void> {
  const raised = edits.flatMap(({ before, after }) =>
    newlyRaised(before ? taskFieldsOf(before) : newTask(), taskFieldsOf(after)).map((flag) => ({ flag, id: after.id })),
  );
  for (const [subject, items] of groupBy(raised, ({ flag }) => flag))
    await raiseAlert(tx, { kind: "task", subject, items });
}

async function replacePeople(tx: Tx, task: VisibleItem, input: TaskInput): Promise<void> {
  for (const duty of DUTIES) {
    const people = input[duty]?.map((name) => memberNamed(tx, name));
    if (people) await setPeople(tx, task, duty, people);
  }
}

export function createTask(scope: Scope, input: TaskInput & { name: string }): Promise<VisibleItem> {
  return write(scope, async (tx) => {
    const task = await addPlainItem(tx, "task", "Task", { name: input.name, ...columnsAfter(tx, newTask(), input) });
    await replacePeople(tx, task, input);
    await alertOfDeadlines(tx, [{ after: task }]);
    return task;
  });
}

export function updateTask(scope: Scope, ref: ItemRef, input: TaskInput): Promise<VisibleItem> {
  return write(scope, async (tx) => {
    const task = await findItem(tx, ref);
    await replacePeople(tx, task, input);
    if (input.status) note(tx, input.status);
    const columns = columnsAfter(tx, taskFieldsOf(task), input);
    const after = await changePlainItem(tx, task, { name: input.name ?? task.name, ...columns });
    await alertOfDeadlines(tx, [{ before: task, after }]);
    return after;
  });
}

export async function completeTasks(tx: Tx, tasks: readonly VisibleItem[]): Promise<void> {
  for (const task of tasks)
    await changePlainItem(tx, task, {
      name: task.name,
      ...columnsAfter(tx, taskFieldsOf(task), { status: "Completed" }),
    });
}

/** Adds a person to a task, or takes them off it. Someone who has left the owner can still be taken off. */
export function setPerson(scope: Scope, ref: ItemRef, duty: Duty, name: string, isOn: boolean): Promise<void> {
  return write(scope, async (tx) => {
    const task = await findItem(tx, ref);
    const holders = (await peopleOf(tx, [task]))(task.id, duty);
    const account = (!isOn && holders.find(({ id }) => id === tryPerson(tx, name)?.id)) || memberNamed(tx, name);
    const others = holders.filter(({ id }) => id !== account.id);
    await setPeople(tx, task, duty, isOn ? [...others, account] : others);
    note(tx, account.userName);
    await changePlainItem(tx, task);
  });
}

export const raiseDueFlags = (scope: Scope) =>
  write(scope, async (tx) => {
    await alertOfDeadlines(tx, await wakeItems(tx, "task", (task) => columnsAfter(tx, taskFieldsOf(task), {})));
  });
