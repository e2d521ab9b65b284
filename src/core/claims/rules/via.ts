// Which owners an item came through. See `values/via.ts`.
import type { Verdict } from "../../../values/verdicts.ts";
import type { Via } from "../../../values/via.ts";
import type { Claim } from "./claim.ts";
import { verdictOf } from "./words.ts";

const shortestFirst = (one: Via, other: Via) => one.length - other.length || (one.join() < other.join() ? -1 : 1);

/**
 * The shortest list of owners among the claims that agree with the verdict. If a value only goes round a circle of
 * servers, that list grows with each step, until a server finds its own id in it and skips the value.
 */
export function deriveVia(speaking: readonly Claim[], verdict: Verdict): Via | undefined {
  if (!speaking.some(({ said }) => said.via)) return undefined;
  const agreeing = speaking.filter((claim) => verdictOf(claim) === verdict);
  const [shortest] = (agreeing.length > 0 ? agreeing : speaking).map(({ said }) => said.via ?? []).sort(shortestFirst);
  return shortest?.length ? shortest : undefined;
}
