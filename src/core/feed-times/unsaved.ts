// What readers may be given while a review cannot be saved, as on a full disk. They get the feed up to some time, and
// so miss nothing if they go on from there later.
import { isUnwritable } from "../../db/outage.ts";
import type { Stamp } from "../../values/time.ts";
import { inSnapshot, type Scope } from "../access/scope.ts";
import { serverScope } from "../jobs/server-scope.ts";
import { unseal } from "../storage/database.ts";
import { progressOf } from "./progress.ts";
import { nextStep, type Reviewer, type ReviewerIn, type Revision, reviewIndicators } from "./review.ts";

/** Reviews in memory, as far as `limit`, until `passes` refuses a difference. Gives the feed time that it reached. */
async function reviewInMemory(scope: Scope, reviewer: Reviewer, passes: (one: Revision) => boolean, limit = Infinity) {
  let progress = await progressOf(unseal(scope), scope.owner.id);
  while (progress.basis !== reviewer.basis || progress.reviewed_until < limit) {
    const step = await inSnapshot(scope, (snapshot) => nextStep(snapshot, progress, reviewer));
    if (!step) break;
    const refused = step.revisions.find((revision) => !passes(revision));
    if (refused) return refused.item.changed_at - 1;
    progress = step.progress;
    if (step.isLast) break;
  }
  return progress.reviewed_until;
}

async function prepare(reader: Scope, reviewerIn: ReviewerIn) {
  const scope = await serverScope(reader.store, reader.owner.id, "Send again over TAXII");
  const { sent_until } = await progressOf(unseal(scope), scope.owner.id);
  return { scope, reviewer: await reviewerIn(scope), sent_until };
}

/**
 * The feed time up to which a reader who keeps a copy may be served. We must remember what such a reader was offered,
 * to take it back later, so while nothing can be written they get nothing new.
 */
export const reviewForCopy = (reader: Scope, reviewerIn: ReviewerIn): Promise<Stamp> =>
  reviewIndicators(reader, reviewerIn).catch(async (error) => {
    if (!isUnwritable(error)) throw error;
    const { scope, reviewer, sent_until } = await prepare(reader, reviewerIn);
    // An answer that lacks a part of what was sent before could make a reader drop it.
    if (sent_until === 0 || (await reviewInMemory(scope, reviewer, () => false, sent_until)) < sent_until) throw error;
    return sent_until;
  });

export interface PollReview {
  until: Stamp;
  /** The ids of items to leave out, although their saved notes do not say so. */
  withheld: ReadonlySet<number>;
}

/** A poll takes nothing back, so it can go past what is saved. It fails rather than end before `needed`. */
export async function reviewForPoll(reader: Scope, reviewerIn: ReviewerIn, needed: Stamp = 0): Promise<PollReview> {
  const withheld = new Set<number>();
  try {
    return { until: await reviewIndicators(reader, reviewerIn), withheld };
  } catch (error) {
    if (!isUnwritable(error)) throw error;
    const { scope, reviewer, sent_until } = await prepare(reader, reviewerIn);
    const until = await reviewInMemory(scope, reviewer, ({ item, note }) => {
      if (note.withheld) withheld.add(item.id);
      return note.withheld !== null || (item.withheld === null && item.pieces === note.pieces);
    });
    if (until < Math.max(sent_until, needed)) throw error;
    return { until, withheld };
  }
}
