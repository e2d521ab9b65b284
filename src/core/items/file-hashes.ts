// Takes a wrong hash off a File.

import { invalid, notFound } from "../../values/errors.ts";
import { File } from "../../values/indicators/indicator-types.ts";
import { partsOf, valueFrom } from "../../values/indicators/indicator-value.ts";
import type { ItemRef } from "../../values/items.ts";
import { quote, sameName } from "../../values/text.ts";
import { findItem } from "../access/read-gate.ts";
import type { Scope } from "../access/scope.ts";
import { coreWrite, note } from "../access/write-gate.ts";
import { reviseItems } from "../claims/edit.ts";
import { type Claimed, isFile } from "../claims/entry.ts";
import { isListed } from "../claims/rules/claim.ts";
import { connectedHashes, onlyHashes } from "../claims/rules/hashes.ts";
import { afterLoss } from "../claims/split.ts";
import { hashesOfItem } from "../claims/storage/load.ts";
import type { WorkingSet } from "../claims/working-set.ts";
import { type DescribedItem, findDescribed } from "./indicators.ts";

/** No claim names the hash beside the others any more. If a source names it alone, it becomes a File of its own. */
function disown(set: WorkingSet, entry: Claimed, wrong: number, others: number): void {
  const standsAlone = entry.claims.some((claim) => isListed(claim) && claim.hashes === wrong);
  for (const claim of entry.claims) {
    if (claim.hashes !== wrong || !standsAlone) claim.hashes = claim.hashes & others || others & -others;
    claim.said.together = undefined;
  }
  entry.changed = true;
  entry.row.last_modified = set.tx.now;
  if (!standsAlone) {
    const { summary, keys } = valueFrom(File, onlyHashes(partsOf(File, entry.row.name), others));
    entry.row.name = summary;
    set.setKeys(entry, keys);
    const pieces = entry.pieces.map((piece) => ({ ...piece, hashes: piece.hashes & others }));
    entry.pieces = pieces.some(({ piece_id, hashes }) => piece_id === entry.row.id && !hashes)
      ? []
      : pieces.filter(({ hashes }) => hashes);
  }
  if (connectedHashes(entry.claims).length > 1) afterLoss(set, entry);
}

/** `hashName` is md5, sha1 or sha256. It gives the File that has the other hashes. */
export function removeHash(scope: Scope, ref: ItemRef, hashName: string): Promise<DescribedItem> {
  return coreWrite(scope, async (tx) => {
    const item = await findItem(tx, ref);
    const slot = File.slots.findIndex(({ field }) => sameName(field, hashName));
    const parts = isFile(item) ? partsOf(File, item.name) : [];
    if (!parts[slot]) throw notFound(`this ${item.type} has no hash named ${quote(hashName)}.`);
    const [wrong, others] = [1 << slot, hashesOfItem(item) & ~(1 << slot)];
    if (others === 0) throw invalid("This is the only hash of the File. Add the right one first, or delete the File.");
    tx.ledger.mention(item);
    note(tx, `${File.slots[slot]?.label} ${parts[slot]}`);
    await reviseItems(tx, [item.id], (entry, set) => disown(set, entry, wrong, others));
    const value = valueFrom(File, onlyHashes(parts, others));
    return findDescribed(tx, {
      kind: "indicator",
      indicatorType: File,
      value: { ...value, keys: value.keys.slice(0, 1) },
    });
  });
}
