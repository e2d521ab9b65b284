// Our names for MISP's codes.

/** In the order of the codes 1 to 4. */
export const THREAT_LEVELS = ["high", "medium", "low", "undefined"] as const;
/** In the order of the codes 0 to 2. */
export const ANALYSIS_STATES = ["initial", "ongoing", "complete"] as const;
/** In the order of the codes 0 to 4. The code 5 means that a record has the distribution of what holds it. */
export const DISTRIBUTIONS = ["organization", "community", "connected-communities", "all", "sharing-group"] as const;
