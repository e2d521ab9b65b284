export { refreshOldIndicators } from "./refresh.ts";
export { type Finding, type Reviewer, reviewIndicators } from "./review.ts";
