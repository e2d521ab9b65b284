// An attribute's score, as MISP's decaying models give one.
import type { AttributeHit } from "../../../core/misp-events/index.ts";

const AGEING = { id: "1", name: "threatkeep ageing" };

/** There is one model: a value has its confidence as its score for as long as it is active, and then 0. */
export function decayScore({ indicators }: AttributeHit) {
  if (indicators.length === 0) return [];
  const base_score = Math.max(...indicators.map(({ confidence }) => confidence ?? 100));
  const decayed = !indicators.some(({ active }) => active);
  return [{ score: decayed ? 0 : base_score, base_score, decayed, DecayingModel: AGEING }];
}
