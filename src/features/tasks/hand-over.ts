// What happens to the tasks of a user who is being removed.
import { type Account, findItem, note, type Scope, type VisibleItem, write } from "../../core/access/index.ts";
import { changePlainItem } from "../../core/items/index.ts";
import { itemChunks } from "../../core/query/index.ts";
import { hasPerson, peopleOf, setPeople } from "../../core/records/index.ts";
import { DUTIES } from "./tasks.ts";

/** The tasks on which the user has any duty. */
export async function tasksOf(scope: Scope, { id }: Account): Promise<VisibleItem[]> {
  const found = new Map<number, VisibleItem>();
  for (const duty of DUTIES) {
    for await (const tasks of itemChunks(scope, { kind: "task", conditions: [hasPerson(duty, id)] })) {
      for (const task of tasks) found.set(task.id, task);
    }
  }
  return [...found.values()];
}

/** Takes a user off the task, and gives their duties to the successor, if there is one. Its History names both. */
export function handOverTask(scope: Scope, id: number, leaving: Account, successor?: Account): Promise<void> {
  return write(scope, async (tx) => {
    const task = await findItem(tx, { kind: "task", id });
    const holdersOf = await peopleOf(tx, [task]);
    for (const duty of DUTIES) {
      const others = holdersOf(id, duty).filter((holder) => holder.id !== leaving.id);
      if (others.length === holdersOf(id, duty).length) continue;
      await setPeople(tx, task, duty, successor ? [...others, successor] : others);
    }
    note(tx, `from ${leaving.userName}, who was removed, to ${successor?.userName ?? "nobody"}`);
    await changePlainItem(tx, task);
  });
}
