// What a source says of a value, and how far the source is trusted.

/** `context` is kept, but is not for detection. */
export const STATED_VERDICTS = ["malicious", "benign", "context"] as const;
export type StatedVerdict = (typeof STATED_VERDICTS)[number];

/** Nobody states `disputed`: it is derived when equally reliable sources disagree. */
export const VERDICTS = [...STATED_VERDICTS, "disputed"] as const;
export type Verdict = (typeof VERDICTS)[number];

/** A is the most reliable. */
export const RELIABILITIES = ["A", "B", "C", "D", "E"] as const;
export type Reliability = (typeof RELIABILITIES)[number];
export const DEFAULT_RELIABILITY: Reliability = "C";

/** The fields of an indicator in which one word decides. */
export const DECIDED_FIELDS = ["verdict", "rating", "confidence", "description"] as const;
export type DecidedField = (typeof DECIDED_FIELDS)[number];

/** Why a claim counts, or does not. `replaced` is for an import that a newer one of the same source has followed. */
export const CLAIM_STATES = ["live", "replaced", "notYetValid", "withdrawn", "retracted", "expired", "aged"] as const;

export const CLAIM_STATE_WORDS: Record<(typeof CLAIM_STATES)[number], string> = {
  live: "live",
  replaced: "replaced by a newer import",
  notYetValid: "not yet valid",
  withdrawn: "withdrawn",
  retracted: "retracted",
  expired: "expired",
  aged: "aged out",
};
