// The figures that describe an owner on one day. docs/metrics.md says what each one counts.

export const METRIC_DAYS = 30;

/**
 * The indicator types that have figures of their own, each with the word that stands for it in those figures' names.
 */
export const INDICATOR_WORDS = new Map([
  ["Host", "Host"],
  ["Address", "Address"],
  ["EmailAddress", "EmailAddress"],
  ["File", "File"],
  ["URL", "Url"],
]);
const COUNTED_GROUPS = ["Threat", "Incident", "Email", "Campaign", "Adversary", "Signature", "Document"];

const indicatorWords = ["Indicator", ...INDICATOR_WORDS.values()];

/** These follow from the dates of items and of their deletions, so they are exact for any day. */
const ITEM_FIGURES = [...indicatorWords, "Group", ...COUNTED_GROUPS, "Task"].map((word) => `total${word}`);
const OBSERVATION_FIGURES = ["Daily", ...indicatorWords].map((word) => `totalObservation${word}`);

export const TOTALS = [
  ...ITEM_FIGURES,
  ...["totalTag", "totalTrack", "totalResult", "totalIndicatorAttribute", "totalGroupAttribute"],
  ...["totalEnrichedIndicator", "totalGroupIndicator", "totalFalsePositiveDaily", "totalFalsePositive"],
  ...OBSERVATION_FIGURES,
];

/** Amounts by name: the totals, and the sums and counts behind the averages. A missing amount counts as 0. */
export type Figures = Record<string, number>;

/** The totals in which an item counts. */
export function figuresOfItem(kind: string, type: string): string[] {
  if (kind === "task") return ["totalTask"];
  const word = kind === "group" ? COUNTED_GROUPS.find((name) => name === type) : INDICATOR_WORDS.get(type);
  return [kind === "group" ? "totalGroup" : "totalIndicator", ...(word ? [`total${word}`] : [])];
}

export function addFigures(into: Figures, more: Figures = {}): Figures {
  for (const [name, amount] of Object.entries(more)) into[name] = (into[name] ?? 0) + amount;
  return into;
}

/**
 * Scores, tags and links keep no history, so the figures that were saved when a day ended are more accurate than
 * figures computed from today's records. The exception is a day that backdated or newly hidden items have changed.
 */
export function reconcile(computed: Figures, noted?: Figures): Figures {
  if (!noted || ITEM_FIGURES.some((name) => (computed[name] ?? 0) !== (noted[name] ?? 0))) return computed;
  // Observations are often reported days later.
  const observed = OBSERVATION_FIGURES.map((name) => [name, Math.max(computed[name] ?? 0, noted[name] ?? 0)]);
  return { ...noted, ...Object.fromEntries(observed) };
}

const average = (sum = 0, count = 0) => (count > 0 ? Math.round((100 * sum) / count) / 100 : 0);

export const metricRecord = (figures: Figures) => ({
  ...Object.fromEntries(TOTALS.map((name) => [name, figures[name] ?? 0])),
  averageIndicatorRating: average(figures.ratingSum, figures.rated),
  averageIndicatorConfidence: average(figures.confidenceSum, figures.withConfidence),
});
