// Which of a File's hashes belong together. A set of hashes is a number with a bit for each slot.

import type { Claim } from "./claim.ts";
import { replaces } from "./liveness.ts";

/** The slots that are filled. */
export const hashesIn = (parts: readonly string[]) =>
  parts.reduce((set, part, slot) => (part ? set | (1 << slot) : set), 0);

export const singleHashes = (hashes: number) => [1, 2, 4].filter((one) => hashes & one);

/** Whether two claims on one item are about the same value. Only a File and a joined group can be several. */
export const shareAHash = (one: Claim, other: Claim) =>
  one.hashes === 0 ? one.said.xid === other.said.xid : (one.hashes & other.hashes) !== 0;

/** Only those hashes, with "" in the other slots. */
export const onlyHashes = (parts: readonly string[], hashes: number) =>
  parts.map((part, slot) => (hashes & (1 << slot) ? part : ""));

/** One set for each File that the claims describe. Hashes are one File as long as some claim names them together. */
export function connectedHashes(claims: readonly Pick<Claim, "hashes">[]): number[] {
  let sets: number[] = [];
  for (const { hashes } of claims) {
    const joined = sets.reduce((all, set) => (set & hashes ? all | set : all), hashes);
    sets = [...sets.filter((set) => !(set & hashes)), joined];
  }
  return sets.sort((one, other) => one - other);
}

/** A newer import has replaced the claim with its own word on one of the same hashes. */
export const isCorrected = (claim: Claim, claims: readonly Claim[]) =>
  claims.some((other) => replaces(other, claim) && shareAHash(other, claim));

/** The corrected claims that name several hashes, if the hashes would be several Files without them. */
export function correctedJoins(claims: readonly Claim[]): Claim[] {
  const joining = claims.filter(({ hashes }) => singleHashes(hashes).length > 1);
  // The newest claims come last, and a correction is found soonest among them.
  const newestFirst = claims.toReversed();
  const corrected = new Set(joining.filter((claim) => isCorrected(claim, newestFirst)));
  const loosened = claims.flatMap((claim) =>
    corrected.has(claim) ? singleHashes(claim.hashes).map((hashes) => ({ hashes })) : claim,
  );
  return corrected.size > 0 && connectedHashes(loosened).length > 1 ? [...corrected] : [];
}
