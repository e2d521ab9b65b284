// Starting, reading and stopping actions. Each user sees only their own, since its counts are of what they could see.

import { type CallerScope, itemsWithIds, note, write } from "../../core/access/index.ts";
import {
  awaitJob,
  enqueue,
  type Job,
  listJobs,
  ownersJobs,
  reviseJob,
  stopJob,
  writeJobFile,
} from "../../core/jobs/index.ts";
import { invalid, notFound } from "../../values/errors.ts";
import type { Page } from "../../values/items.ts";
import { BULK_ACTIONS } from "../../values/terms/bulk-actions.ts";
import { formatSeconds } from "../../values/time.ts";
import { AT_ONCE, BULK_ACTION, type BulkInput, NOT_BEGUN, packIds } from "./job.ts";
import type { BulkAction } from "./schema.ts";
import { type BulkRequest, selectItems } from "./selection.ts";

const ownActions = (scope: CallerScope) => ownersJobs(scope, BULK_ACTION).where("account_id", "=", scope.account.id);

async function findJob(scope: CallerScope, id: number) {
  const row = await ownActions(scope).where("id", "=", id).selectAll().executeTakeFirst();
  if (!row) throw notFound(`you have started no action with the id ${id} in this owner.`);
  return BULK_ACTION.read(row);
}

function viewOf(scope: CallerScope, job: Job<BulkInput, typeof NOT_BEGUN>): BulkAction {
  const { id, state, failure, created_at, progress = NOT_BEGUN } = job;
  const { isCancelled, ...input } = job.input;
  return {
    id,
    ...input,
    status: isCancelled ? "cancelled" : state === "created" ? "queued" : state,
    ownerName: scope.owner.name,
    dateAdded: formatSeconds(created_at),
    ...progress,
    failed: [],
    failure: (state === "failed" && !isCancelled && failure) || undefined,
  };
}

export async function readAction(scope: CallerScope, id: number): Promise<BulkAction> {
  const job = await findJob(scope, id);
  const reasons = new Map(job.progress?.failed.map(({ id, reason }) => [id, reason]));
  const items = await itemsWithIds(scope, [...reasons.keys()]);
  const failed = items.map(({ id, type, name }) => ({ id, type, name, reason: reasons.get(id) ?? "" }));
  return { ...viewOf(scope, job), failed };
}

export async function listActions(scope: CallerScope, page: Page) {
  const { total, rows } = await listJobs(BULK_ACTION, ownActions(scope), page);
  return { total, rows: rows.map((job) => viewOf(scope, job)) };
}

export async function startAction(scope: CallerScope, request: BulkRequest): Promise<BulkAction> {
  const { ids } = await selectItems(scope, request);
  const { action, selection } = request;
  const { takes } = BULK_ACTIONS[action];
  const input = { action, kind: selection.kind, total: ids.length, ...(takes && { [takes]: request[takes] }) };
  const id = await write(scope, async (tx) => {
    // One user's actions keep their order, since a later one may take back an earlier one.
    const id = await enqueue(tx, BULK_ACTION, input, { lane: `actions ${tx.owner.id} ${tx.account.id}` });
    await writeJobFile(tx, { id }, packIds(ids));
    note(tx, action, tx.clearance);
    return id;
  });
  // A small action has then ended by the time that its request is answered.
  if (ids.length <= AT_ONCE) await awaitJob(scope, id);
  return readAction(scope, id);
}

/** What the action has changed so far stays changed. Cancelling again changes nothing. */
export async function cancelAction(scope: CallerScope, id: number): Promise<BulkAction> {
  await write(scope, async (tx) => {
    const { input } = await findJob(tx, id);
    if (!(await stopJob(tx, id, "The action was cancelled.")) && !input.isCancelled)
      throw invalid("The action has ended already, so it cannot be stopped.");
    await reviseJob(tx, BULK_ACTION, id, () => ({ input: { ...input, isCancelled: true } }));
    note(tx, input.action, tx.clearance);
  });
  return readAction(scope, id);
}
