// An import can correct an earlier one, with a newer version of a record or under the same source name. The earlier
// claim then no longer holds a File's hashes together, until that correction is itself undone.
import type { IndicatorDraft } from "../../values/drafts.ts";
import { attempt, Refusal } from "../../values/errors.ts";
import { File } from "../../values/indicators/indicator-types.ts";
import { valueFrom } from "../../values/indicators/indicator-value.ts";
import type { CoreTx } from "../access/write-gate.ts";
import { reviseItems } from "./edit.ts";
import { type Claimed, isFile } from "./entry.ts";
import { joinFiles, planFiles } from "./files.ts";
import { flush } from "./flush.ts";
import { loadItems, openEntries } from "./load.ts";
import { defaultWriteOptions } from "./options.ts";
import type { Claim } from "./rules/claim.ts";
import { correctedJoins, hashesIn } from "./rules/hashes.ts";
import { currentClaims } from "./rules/liveness.ts";
import { afterLoss } from "./split.ts";
import { keysOf, WorkingSet } from "./working-set.ts";

/** Splits those Files of a finished write that only corrected claims still join. */
export async function splitCorrected(set: WorkingSet): Promise<void> {
  const corrected = set.claimed.filter(
    ({ row, claims, revised }) => revised && isFile(row) && correctedJoins(claims).length > 0,
  );
  if (corrected.length > 0)
    await reviseItems(
      set.tx,
      corrected.map(({ row }) => row.id),
      (entry, set) => afterLoss(set, entry),
    );
}

const isCopyOf = (one: Claim, other: Claim) =>
  one.speaker.id === other.speaker.id &&
  one.origin === other.origin &&
  one.version === other.version &&
  one.said.together?.join() === other.said.together?.join();

/** After an undo: joins the Files again whose claim has come back into force. */
export async function rejoinUncorrected(tx: CoreTx, entries: readonly Claimed[]): Promise<void> {
  const inForce = entries.flatMap(({ claims }) => currentClaims(claims).filter(({ said }) => said.together));
  if (inForce.length === 0) return;
  const draftOf = ({ said }: Claim): IndicatorDraft => ({
    kind: "indicator",
    type: File,
    value: valueFrom(File, said.together ?? []),
  });
  const set = new WorkingSet(tx, defaultWriteOptions);
  await loadItems(
    set,
    inForce.flatMap((claim) => draftOf(claim).value.keys),
    [],
  );
  await openEntries(set, set.entries);
  for (const claim of inForce) {
    const draft = draftOf(claim);
    // A hash that has been contradicted meanwhile leaves the Files apart.
    const plan = attempt(() => planFiles(set, draft, set.find(keysOf(draft)) as Claimed[]));
    for (const entry of plan instanceof Refusal ? [] : joinFiles(set, draft, plan)) {
      const [first, ...copies] = entry.claims.filter((one) => isCopyOf(one, claim));
      if (!first) continue;
      entry.claims = entry.claims.filter((one) => !copies.includes(one));
      Object.assign(first, { hashes: hashesIn(draft.value.parts), said: { ...first.said, together: undefined } });
      entry.revised = true;
    }
  }
  await flush(set);
  await splitCorrected(set);
}
