// Removing a user, so that nothing of theirs is lost or left open.
import type { Account, Actor, CallerScope, Owner, VisibleItem } from "../../core/access/index.ts";
import { actingTo, administer, note, requireInstanceAdmin, scopeIn } from "../../core/access/index.ts";
import { tables } from "../../core/storage/index.ts";
import { INSTANCE } from "../../db/tables.ts";
import { roleCovers } from "../../values/access.ts";
import { invalid } from "../../values/errors.ts";
import { option } from "../../values/options.ts";
import { quote } from "../../values/text.ts";
import { rotateList } from "../block-lists/index.ts";
import { handOverTask, taskFieldsOf, tasksOf } from "../tasks/index.ts";
import { adminRights } from "./access.ts";
import { checkAnAdminRemains } from "./administrators.ts";
import type * as schema from "./schema.ts";
import { accountNamed, changeUser } from "./users.ts";

export interface RemovalOptions {
  /** Each open task goes to the first of these users who can see and change it. */
  handOverTo?: string[];
  rotateLists?: boolean;
  /** Goes on although none of `handOverTo` can take some task. */
  force?: boolean;
}

interface Handover {
  scope: CallerScope;
  task: VisibleItem;
  isOpen: boolean;
  successor?: Account;
}

const NAMED_TASKS = 100;

function canTake({ memberships }: Account, owner: Owner, task: VisibleItem): boolean {
  const membership = memberships.get(owner.id);
  return membership !== undefined && roleCovers(membership.role, "editor") && membership.clearance >= task.level;
}

function successorsNamed({ directory }: Actor, leaving: Account, names: readonly string[]): Account[] {
  return names.map((name) => {
    const account = accountNamed(directory, name);
    if (account.id !== leaving.id && !account.disabled) return account;
    throw invalid(`${quote(account.userName)} cannot take tasks, being ${account.disabled ? "disabled" : "removed"}.`);
  });
}

/** A user keeps their tasks in an owner that they have left, so every owner is searched. */
async function handovers(caller: CallerScope, leaving: Account, names: readonly string[] = []): Promise<Handover[]> {
  const successors = successorsNamed(caller, leaving, names);
  const found: Handover[] = [];
  for (const owner of caller.directory.owners.values()) {
    const scope = actingTo(scopeIn(caller, owner.id), "Hand over the task");
    for (const task of await tasksOf(scope, leaving)) {
      const isOpen = taskFieldsOf(task).status !== "Completed";
      found.push({ scope, task, isOpen, successor: successors.find((one) => isOpen && canTake(one, owner, task)) });
    }
  }
  return found;
}

/** The block lists whose addresses the user can see, or once could. */
async function listsKnownTo({ store, directory }: Actor, account: Account) {
  const db = tables(store);
  const rights = [
    ...adminRights(account).map((right) => ({ ...right, ended_at: Number.POSITIVE_INFINITY })),
    ...(await db.selectFrom("former_admin").selectAll().where("account_id", "=", account.id).execute()),
  ];
  const lists = db.selectFrom("block_list").select(["owner_id", "name", "level", "created_at"]).orderBy("id");
  return (await lists.execute()).flatMap(({ owner_id, name, level, created_at }) => {
    const owner = directory.owners.get(owner_id);
    const wasSeen = rights.some(
      (right) =>
        [INSTANCE, owner_id].includes(right.owner_id) && right.clearance >= level && right.ended_at >= created_at,
    );
    return owner && wasSeen ? { name, ownerName: owner.name } : [];
  });
}

async function jobsOf({ store }: Actor, { id }: Account) {
  const counts = await tables(store)
    .selectFrom("job")
    .where("account_id", "=", id)
    .where("kind", "in", ["import", "batch"])
    .groupBy(["kind", "state"])
    .select(({ fn }) => ["kind", "state", fn.countAll<number>().as("count")])
    .execute();
  const total = (rows: typeof counts) => rows.reduce((sum, { count }) => sum + Number(count), 0);
  return {
    importCount: total(counts.filter(({ kind }) => kind === "import")),
    unfinishedJobCount: total(counts.filter(({ state }) => state === "queued" || state === "running")),
  };
}

/** What the user has, and who would get each task. */
export async function holdingsOf(
  caller: CallerScope,
  userName: string,
  handOverTo?: string[],
): Promise<schema.UserHoldings> {
  requireInstanceAdmin(caller);
  const account = accountNamed(caller.directory, userName);
  const all = await handovers(caller, account, handOverTo);
  const open = all.filter(({ isOpen }) => isOpen);
  const stranded = open.filter(({ successor }) => !successor);
  const named = [...stranded, ...open.filter(({ successor }) => successor)].slice(0, NAMED_TASKS);
  return {
    userName: account.userName,
    tasks: named.map(({ scope, task: { id, name }, successor }) => ({
      id,
      name,
      ownerName: scope.owner.name,
      successor: successor?.userName,
    })),
    openTaskCount: open.length,
    strandedTaskCount: stranded.length,
    completedTaskCount: all.length - open.length,
    lists: await listsKnownTo(caller, account),
    ...(await jobsOf(caller, account)),
  };
}

/**
 * Every refusal comes before the first change. The work then takes a write in each owner, so the user is disabled first
 * and deleted last: they cannot read a new address, and a removal that is cut off can be run again.
 */
export async function removeUser(caller: CallerScope, userName: string, options: RemovalOptions) {
  requireInstanceAdmin(caller);
  const { handOverTo = [], rotateLists, force } = options;
  const account = accountNamed(caller.directory, userName);
  checkAnAdminRemains(caller.directory, account);
  const tasks = await handovers(caller, account, handOverTo);
  const stranded = tasks.find(({ isOpen, successor }) => isOpen && !successor);
  if (stranded && handOverTo.length > 0 && !force) {
    throw invalid(
      `Nobody whom you named is an editor of ${quote(stranded.scope.owner.name)} who may see the task ${quote(stranded.task.name)}. Name somebody else as well, or use ${option("force")} to hand over only the tasks that they can take.`,
    );
  }
  const lists = rotateLists ? await listsKnownTo(caller, account) : [];
  if (!account.disabled && tasks.length + lists.length > 0) {
    await changeUser(actingTo(caller, "Disable a user who is being removed"), userName, { disabled: true });
  }
  for (const { scope, task, successor } of tasks) await handOverTask(scope, task.id, account, successor);
  for (const { ownerName, name } of lists) {
    await rotateList(actingTo(scopeIn(caller, ownerName), "Give a block list a new address"), name);
  }
  await administer(caller, async (tx) => {
    const leaving = accountNamed(tx.directory, userName);
    const { id, userName: user_name, organization } = leaving;
    checkAnAdminRemains(tx.directory, leaving);
    await tables(tx).deleteFrom("account").where("id", "=", id).execute();
    await tables(tx).insertInto("former_user").values({ id, user_name, organization_id: organization.id }).execute();
    note(tx, user_name);
  });
}
