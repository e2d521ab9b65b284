// Which of a File's hashes belong together. A set of hashes is a number with a bit for each slot.

import type { Claim } from "./claim.ts";
import { isListed } from "./claim.ts";
import { currentClaims } from "./liveness.ts";

/** The slots that are filled. */
export const hashesIn = (parts: readonly string[]) =>
  parts.reduce((set, part, slot) => (part ? set | (1 << slot) : set), 0);

export const singleHashes = (hashes: number) => [1, 2, 4].filter((one) => hashes & one);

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

/** The claims that a newer import has replaced, if the hashes would be several Files without them. */
export function correctedJoins(claims: readonly Claim[]): Claim[] {
  if (claims.length < 2) return [];
  const current = currentClaims(claims);
  const replaced = claims.filter(
    (claim) => isListed(claim) && !current.includes(claim) && singleHashes(claim.hashes).length > 1,
  );
  const loosened = claims.flatMap((claim) =>
    replaced.includes(claim) ? singleHashes(claim.hashes).map((hashes) => ({ hashes })) : claim,
  );
  return replaced.length > 0 && connectedHashes(loosened).length > 1 ? replaced : [];
}
