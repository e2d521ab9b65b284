// The write path of indicators and groups, for one draft or thousands: load, apply in memory, write.

import type { ItemRow } from "../../db/tables.ts";
import type { Draft, LinkTarget, Retraction } from "../../values/drafts.ts";
import { attempt, invalid, Refusal } from "../../values/errors.ts";
import { quote } from "../../values/text.ts";
import { canSee } from "../access/read-gate.ts";
import type { CoreTx } from "../access/write-gate.ts";
import { inCore, type Tx } from "../access/write-gate.ts";
import { deleteItems } from "../items/item-writes.ts";
import { renewClaim } from "./claims.ts";
import { type Entry, survivorOf } from "./entry.ts";
import { joinFiles, planFiles } from "./files.ts";
import { flush } from "./flush.ts";
import { addGroup, applyGroup, checkGroup } from "./group.ts";
import { addIndicator, applyIndicator, checkIndicator } from "./indicator.ts";
import { applyMetadata, checkMetadata } from "./metadata.ts";
import { type Applied, type ClaimSource, defaultWriteOptions, type Outcome, type WriteOptions } from "./options.ts";
import { keysOf, loadItemsByKey, loadWorkingSet, WorkingSet } from "./working-set.ts";

export type Target = Exclude<LinkTarget, { groupId: number }>;

const describe = (target: Target) =>
  "xid" in target ? `group with the XID ${quote(target.xid)}` : `${target.type.name} ${quote(target.value.summary)}`;

function applyDraft(set: WorkingSet, draft: Draft): { entry: Entry; created: boolean; firstInRun: boolean } {
  const matches = set.find(keysOf(draft));
  if (!matches.every((entry) => set.isVisible(entry))) {
    throw new Refusal("roleTooLow", `The ${describe(draft)} exists in this owner, and you are not cleared to see it.`);
  }
  if (draft.kind === "group") checkGroup(draft, matches);
  else checkIndicator(set, draft, matches);
  const plan =
    draft.kind === "indicator" && draft.type.anySlotIdentifies && matches.length > 0
      ? planFiles(set, draft, matches)
      : undefined;
  const linked = checkMetadata(set, draft);

  // Nothing below refuses.
  const first = matches[0] ?? (draft.kind === "group" ? addGroup(set, draft) : addIndicator(set, draft));
  const created = matches.length === 0;
  if (created && draft.dateAdded !== undefined) first.row.date_added = draft.dateAdded;
  let firstInRun = false;
  for (const entry of plan && draft.kind === "indicator" ? joinFiles(set, draft, plan) : [first]) {
    firstInRun = renewClaim(set, entry, draft);
    applyMetadata(set, entry, draft, created, firstInRun);
    if (draft.kind === "group") applyGroup(set, entry, draft);
    else applyIndicator(set, entry, draft, created, firstInRun);
    if (!set.options.source) entry.row.worked_on = 1;
    for (const other of linked) set.links.push([entry, other]);
  }
  return { entry: first, created, firstInRun };
}

/** Gives each input's result in order. A refusal among the inputs counts as one; `haltOnError` ends the list at the first. */
function eachUntilHalted<I, R>(
  inputs: readonly (I | Refusal)[],
  haltOnError: boolean,
  work: (input: I) => R,
): (R | Refusal)[] {
  const results: (R | Refusal)[] = [];
  for (const input of inputs) {
    const result = input instanceof Refusal ? input : attempt(() => work(input));
    results.push(result);
    if (haltOnError && result instanceof Refusal) break;
  }
  return results;
}

const withoutRefusals = <T>(inputs: readonly (T | Refusal)[]) =>
  inputs.filter((input): input is T => !(input instanceof Refusal));

export async function applyDrafts(
  writing: Tx,
  statements: readonly (Draft | Retraction | Refusal)[],
  options: WriteOptions,
): Promise<Outcome[]> {
  const tx = inCore(writing);
  const drafts = statements.map((one) => (one.kind === "retraction" ? invalid("Retractions are not supported.") : one));
  const set = await loadWorkingSet(tx, withoutRefusals(drafts), options);
  const results = eachUntilHalted(drafts, options.haltOnError, (draft: Draft) => applyDraft(set, draft));
  await flush(set);
  return results.map((result) =>
    result instanceof Refusal
      ? result
      : {
          id: survivorOf(result.entry).row.id,
          created: result.created,
          changed: survivorOf(result.entry).row.changed_at > tx.ledger.firstStamp,
          firstInRun: result.firstInRun,
        },
  );
}

/** One REST call's draft. It merges no Files, and its refusal is thrown. */
export async function applyOne(tx: CoreTx, draft: Draft, source?: ClaimSource): Promise<Applied> {
  const [outcome] = await applyDrafts(tx, [draft], { ...defaultWriteOptions, source, fileMerge: "Refuse" });
  if (!outcome || outcome instanceof Refusal) throw outcome;
  return outcome;
}

/** Deletes what each target names. One that is absent or hidden is a refusal. */
export async function deleteTargets(
  writing: Tx,
  targets: readonly (Target | Refusal)[],
  haltOnError: boolean,
): Promise<(ItemRow[] | Refusal)[]> {
  const tx = inCore(writing);
  const set = new WorkingSet(tx, defaultWriteOptions);
  for (const item of await loadItemsByKey(
    tx,
    withoutRefusals(targets).flatMap((target) => keysOf(target).keys),
  )) {
    if (canSee(tx, item.row)) set.add(item.row, item);
  }
  const results = eachUntilHalted(targets, haltOnError, (target: Target) => {
    const found = set.find(keysOf(target));
    if (found.length === 0) throw invalid(`There is no ${describe(target)} to delete.`);
    return found.map(({ row }) => row);
  });
  await deleteItems(tx, [...new Set(withoutRefusals(results).flat())]);
  return results;
}
