import { sql } from "kysely";
import type { Account, Scope } from "../../core/access/index.ts";
import { findItem, note, type Tx, visibleItems, write } from "../../core/access/index.ts";
import { blankItem, editItem, insertItems, updateItems } from "../../core/items/index.ts";
import {
  compare,
  type FilterTable,
  filter,
  flagField,
  nameColumn,
  numberColumn,
  timeField,
} from "../../core/query/index.ts";
import type { Engine } from "../../db/engine.ts";
import { insertRows, newId } from "../../db/rows.ts";
import type { Duty, ItemRow } from "../../db/tables.ts";
import { notFound } from "../../values/errors.ts";
import { oneOf, parse } from "../../values/fields.ts";
import { fieldsOf, groupBy, type ItemRef, packFields } from "../../values/items.ts";
import { quote } from "../../values/text.ts";
import { advanceTask, newTask, nextDeadline, TASK_STATUSES, type TaskChanges, type TaskFields } from "./deadlines.ts";

export const DUTIES = ["assignee", "escalatee"] as const;

export type TaskInput = TaskChanges & { name?: string } & Partial<Record<Duty, string[]>>;

export const taskFieldsOf = (item: ItemRow) => fieldsOf(item) as TaskFields;

/** An access id names its user too. */
const tryPerson = ({ directory }: Scope, name: string) =>
  directory.accountNamed(name) ?? directory.accountWithAccessId(name);

function memberNamed(scope: Scope, name: string): Account {
  const account = tryPerson(scope, name);
  if (!account?.memberships.has(scope.owner.id))
    throw notFound(`${quote(name)} is not a member of ${quote(scope.owner.name)}.`);
  return account;
}

const personFilter = (duty: Duty) =>
  filter(
    "text",
    "=",
    (scope, _operator, name) => sql`exists (select 1 from task_person
    where task_person.item_id = item.id and duty = ${duty} and account_id = ${tryPerson(scope, name)?.id ?? 0})`,
  );

const status = oneOf(TASK_STATUSES);

export const taskFilters: FilterTable = {
  name: nameColumn("item.name_key"),
  dateAdded: numberColumn("time", "<>", "item.date_added"),
  dueDate: timeField("dueDate"),
  status: filter("text", "=!", ({ engine }, operator, value) =>
    compare(engine.jsonText("item.fields", "status"), operator, parse(status, value, "The filter status")),
  ),
  assignee: personFilter("assignee"),
  escalatee: personFilter("escalatee"),
  overdue: flagField("overdue"),
  escalated: flagField("escalated"),
  reminded: flagField("reminded"),
};

/** For tasks that came through the read gate: gives a task's people with one duty. */
export async function peopleOf({ db, engine, directory }: Scope, taskIds: readonly number[]) {
  const rows = await db
    .selectFrom("task_person")
    .selectAll()
    .where(engine.among("item_id", taskIds))
    .orderBy("account_id")
    .execute();
  const byDuty = groupBy(rows, ({ item_id, duty }) => `${item_id} ${duty}`);
  return (taskId: number, duty: Duty): Account[] =>
    (byDuty.get(`${taskId} ${duty}`) ?? []).flatMap(({ account_id }) => directory.accounts.get(account_id) ?? []);
}

function advanced(tx: Tx, before: TaskFields, changes: TaskChanges): Pick<ItemRow, "fields" | "wake_at"> {
  const task = advanceTask(before, changes, tx.now);
  return { fields: packFields(task), wake_at: nextDeadline(task) };
}

async function replacePeople(tx: Tx, item_id: number, input: TaskInput): Promise<void> {
  for (const duty of DUTIES) {
    const rows = input[duty]?.map((name) => ({ item_id, duty, account_id: memberNamed(tx, name).id }));
    if (!rows) continue;
    await tx.db.deleteFrom("task_person").where("item_id", "=", item_id).where("duty", "=", duty).execute();
    await insertRows(tx, "task_person", rows, "nothing");
  }
}

export function createTask(scope: Scope, input: TaskInput & { name: string }): Promise<ItemRow> {
  return write(scope, async (tx) => {
    const task = { ...blankItem(tx, await newId(tx), "task", "Task", input.name), ...advanced(tx, newTask(), input) };
    await insertItems(tx, [task]);
    await replacePeople(tx, task.id, input);
    return task;
  });
}

export function updateTask(scope: Scope, ref: ItemRef, input: TaskInput): Promise<ItemRow> {
  return write(scope, async (tx) => {
    const task = await findItem(tx, ref);
    await replacePeople(tx, task.id, input);
    if (input.status) note(tx, input.status);
    return editItem(tx, task, { name: input.name ?? task.name, ...advanced(tx, taskFieldsOf(task), input) });
  });
}

/** Someone who has left the owner can still be taken off. */
export function setPerson(scope: Scope, ref: ItemRef, duty: Duty, name: string, isOn: boolean): Promise<void> {
  return write(scope, async (tx) => {
    const task = await findItem(tx, ref);
    const holders = (await peopleOf(tx, [task.id]))(task.id, duty);
    const account = (!isOn && holders.find(({ id }) => id === tryPerson(tx, name)?.id)) || memberNamed(tx, name);
    const row = { item_id: task.id, duty, account_id: account.id };
    if (isOn) await insertRows(tx, "task_person", [row], "nothing");
    else
      await tx.db
        .deleteFrom("task_person")
        .where((eb) => eb.and(row))
        .execute();
    note(tx, account.userName);
    await editItem(tx, task);
  });
}

/** The owners in which a task has reached a deadline. */
export async function ownersWithDueTasks(engine: Engine): Promise<number[]> {
  const rows = await engine.reads
    .selectFrom("item")
    .select("owner_id")
    .where("wake_at", "<=", Date.now())
    .where("kind", "=", "task")
    .execute();
  return [...new Set(rows.map(({ owner_id }) => owner_id))];
}

export function raiseDueFlags(scope: Scope): Promise<void> {
  return write(scope, async (tx) => {
    const due = await visibleItems(tx).where("kind", "=", "task").where("wake_at", "<=", tx.now).selectAll().execute();
    await updateItems(
      tx,
      due.map((before) => ({ before, after: { ...before, ...advanced(tx, taskFieldsOf(before), {}) } })),
    );
  });
}
