// An import can correct an earlier one, with a newer version of a record or under the same source name. The earlier
// claim then no longer holds a File's hashes together, until that correction is itself undone.
import type { IndicatorDraft } from "../../values/drafts.ts";
import { attempt, Refusal } from "../../values/errors.ts";
import { File } from "../../values/indicators/indicator-types.ts";
import { valueFrom } from "../../values/indicators/indicator-value.ts";
import type { CoreTx } from "../access/write-gate.ts";
import { joinFiles, planFiles } from "./drafts/files.ts";
import { defaultWriteOptions } from "./drafts/options.ts";
import { reviseItems } from "./edit.ts";
import { type Claimed, isFile } from "./entry.ts";
import { type Claim, isRemoved } from "./rules/claim.ts";
import { correctedJoins, isCorrected, onlyHashes } from "./rules/hashes.ts";
import { afterLoss } from "./split.ts";
import { flush } from "./storage/flush.ts";
import { loadItems, openEntries } from "./storage/load.ts";
import { keysOf, WorkingSet } from "./working-set.ts";

/** The ids of those Files of a finished write that only corrected claims still join. */
export const correctedFiles = (set: WorkingSet) =>
  set.claimed
    .filter(({ row, claims, revised }) => revised && isFile(row) && correctedJoins(claims).length > 0)
    .map(({ row }) => row.id);

export async function splitCorrected(tx: CoreTx, ids: readonly number[]): Promise<void> {
  if (ids.length > 0) await reviseItems(tx, ids, (entry, set) => afterLoss(set, entry));
}

const isCopyOf = (one: Claim, other: Claim) =>
  one.speaker.id === other.speaker.id &&
  one.origin === other.origin &&
  one.version === other.version &&
  one.said.together?.join() === other.said.together?.join();

function draftOf(parts: string[]): IndicatorDraft {
  return { kind: "indicator", type: File, value: valueFrom(File, parts) };
}

/** Makes one claim of its copies again, and one File of theirs. A File that was deleted meanwhile has no copy. */
function rejoin(set: WorkingSet, claim: Claim, together: string[]): void {
  const holders = (set.find(keysOf(draftOf(together))) as Claimed[]).filter(({ claims }) =>
    claims.some((one) => isCopyOf(one, claim)),
  );
  const all = holders.flatMap(({ claims }) => claims);
  const copies = all.filter((one) => isCopyOf(one, claim));
  const [first] = copies;
  if (!first || copies.some((copy) => isCorrected(copy, all))) return;
  const hashes = copies.reduce((named, copy) => named | copy.hashes, 0);
  const draft = draftOf(onlyHashes(together, hashes));
  // A hash that has been contradicted meanwhile leaves the Files apart.
  const plan = attempt(() => planFiles(set, draft, holders));
  for (const entry of plan instanceof Refusal ? [] : joinFiles(set, draft, plan)) {
    const removed = first.said.removed?.filter((key) => copies.every((copy) => isRemoved(copy, key)));
    entry.claims = entry.claims.filter((one) => one === first || !copies.includes(one));
    Object.assign(first, { hashes, said: { ...first.said, removed, together: undefined } });
    entry.revised = true;
  }
}

/** After an undo: joins the Files again whose claim is no longer corrected. */
export async function rejoinUncorrected(tx: CoreTx, entries: readonly Claimed[]): Promise<void> {
  const copies = entries.flatMap(({ claims }) =>
    claims.flatMap((claim) => (claim.said.together ? { claim, together: claim.said.together } : [])),
  );
  if (copies.length === 0) return;
  const set = new WorkingSet(tx, defaultWriteOptions);
  await loadItems(
    set,
    copies.flatMap(({ together }) => draftOf(together).value.keys),
    [],
  );
  await openEntries(set, set.entries);
  for (const { claim, together } of copies) rejoin(set, claim, together);
  await flush(set);
}
