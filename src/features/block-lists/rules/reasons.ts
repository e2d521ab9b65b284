/** A rule that keeps a value off a list, or with the code `listed`, the reason that it is on it. */
export interface Reason {
  code:
    | "listed"
    | "unknown"
    | "deleted"
    | "type"
    | "filter"
    | "inactive"
    | "verdict"
    | "private"
    | "label"
    | "excluded"
    | "warningList"
    | "cut"
    | "held"
    | "overLimit";
  text: string;
}

export const DELETED: Reason = { code: "deleted", text: "The indicator was deleted." };

export const CUT_ANEW: Reason = {
  code: "cut",
  text: "Other parts of the block are now excluded or on a warning list, so what remains of it is listed again.",
};

export const overLimit = (max: number): Reason => ({
  code: "overLimit",
  text: `The list is full: it keeps the ${max} with the highest rating and confidence.`,
});

export const HELD: Reason = {
  code: "held",
  text: "It would cut off more of our own clients than the list allows, so it waits for approval.",
};

/** Why an indicator joined a list, by the code that its row stores. */
export const ARRIVALS = {
  first: "It was among the list's first members.",
  indicator: "The indicator was added or changed, and passes every rule of the list.",
  settings: "The list's settings changed.",
  exclusions: "The exclusions changed.",
  warnings: "The warning lists changed.",
  geography: "The geography database changed.",
  time: "As time passed, it came to match the list's filter.",
  approved: "It had been held, and was approved, or the hold was eased.",
  room: "It is among the best that the list has room for.",
};
export type Cause = keyof typeof ARRIVALS;
