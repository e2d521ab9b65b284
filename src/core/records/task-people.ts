// The assignees and escalatees of tasks.
import { sql } from "kysely";
import { insertRows } from "../../db/rows.ts";
import type { Duty } from "../../db/tables.ts";
import { groupBy } from "../../values/items.ts";
import type { Account } from "../access/directory.ts";
import { type Condition, idsOf, type Visible } from "../access/read-gate.ts";
import type { Scope } from "../access/scope.ts";
import { inCore, type Tx } from "../access/write-gate.ts";
import { listChanges, recordChanges } from "../items/history.ts";
import { unseal } from "../storage/database.ts";

export const hasPerson = (duty: Duty, accountId: number): Condition =>
  sql`exists (select 1 from task_person where task_person.item_id = item.id and duty = ${duty} and account_id = ${accountId})`;

/** Reads the people of these tasks, and returns a function that lists those who have a given duty on a given task. */
export async function peopleOf(scope: Scope, tasks: readonly Visible[]) {
  const { db, engine, directory } = unseal(scope);
  const people = db
    .selectFrom("task_person")
    .selectAll()
    .where(engine.among("item_id", idsOf(tasks)));
  const byDuty = groupBy(await people.orderBy("account_id").execute(), ({ item_id, duty }) => `${item_id} ${duty}`);
  return (taskId: number, duty: Duty): Account[] =>
    (byDuty.get(`${taskId} ${duty}`) ?? []).flatMap(({ account_id }) => directory.accounts.get(account_id) ?? []);
}

/** Replaces all of the task's people with that duty. */
export async function setPeople(tx: Tx, task: Visible, duty: Duty, people: readonly Account[]) {
  const before = (await peopleOf(tx, [task]))(task.id, duty);
  await unseal(tx).db.deleteFrom("task_person").where("item_id", "=", task.id).where("duty", "=", duty).execute();
  const rows = people.map(({ id }) => ({ item_id: task.id, duty, account_id: id }));
  await insertRows(unseal(tx), "task_person", rows, "nothing");
  const names = (accounts: readonly Account[]) => [...new Set(accounts.map(({ userName }) => userName))];
  await recordChanges(inCore(tx), task, listChanges(duty, names(before), names(people)));
}
