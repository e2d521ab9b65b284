// The threatAssess figures. docs/items.md gives the same formula in words.

export interface Evidence {
  rating: number | null;
  confidence: number | null;
  observations: number;
  false_positives: number;
}

const hundredths = (value: number) => Math.round(value * 100) / 100;

/** Four false-positive votes halve both figures. */
const doubt = (votes: number) => 1 + votes / 4;

export const assessRating = ({ rating, false_positives }: Evidence) =>
  hundredths((rating ?? 0) / doubt(false_positives));

/** Twenty observations close half of the gap to full confidence. */
export function assessConfidence({ confidence, observations, false_positives }: Evidence): number {
  const stated = confidence ?? 0;
  return hundredths((stated + ((100 - stated) * observations) / (observations + 20)) / doubt(false_positives));
}

/** 0 to 1000. */
export const assessScore = (rating: number, confidence: number) => Math.round(2 * rating * confidence);
