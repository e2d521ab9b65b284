export { refreshOldIndicators } from "./refresh.ts";
export type { Reviewer } from "./review.ts";
export { type PollReview, reviewForCopy, reviewForPoll } from "./unsaved.ts";
