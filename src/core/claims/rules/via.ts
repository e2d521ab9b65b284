// Which owners an item came through. See `values/via.ts`.
import type { Verdict } from "../../../values/verdicts.ts";
import type { Via } from "../../../values/via.ts";
import type { Claim } from "./claim.ts";
import { verdictOf } from "./words.ts";

const shortestFirst = (one: Via, other: Via) => one.length - other.length || (one.join() < other.join() ? -1 : 1);

/**
 * One way is enough to name, and it must be the shortest: any way round a circle then grows until it meets itself.
 * Only a claim that agrees with the verdict is a reason to pass the item on.
 */
export function deriveVia(speaking: readonly Claim[], verdict: Verdict): Via | undefined {
  if (!speaking.some(({ said }) => said.via)) return undefined;
  const agreeing = speaking.filter((claim) => verdictOf(claim) === verdict);
  const [shortest] = (agreeing.length > 0 ? agreeing : speaking).map(({ said }) => said.via ?? []).sort(shortestFirst);
  return shortest?.length ? shortest : undefined;
}
