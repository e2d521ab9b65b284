// What the exclusions and the warning lists mean for an owner's collection.
import type { Scope } from "../../core/access/index.ts";
import { type Reviewer, reviewForCopy, reviewForPoll } from "../../core/feed-times/index.ts";
import { digestOf } from "../../core/storage/index.ts";
import { screen } from "../../features/block-lists/index.ts";
import { currentWarnings, Warnings } from "../../features/warning-lists/index.ts";
import type { Stamp } from "../../values/time.ts";
import { checkedValueOf } from "../../values/warnings/checked-value.ts";

async function reviewerIn(scope: Scope): Promise<Reviewer> {
  const [{ exclusions }, warnings] = [scope.directory, await currentWarnings(scope)];
  // Exclusions apply as they do to a block list. A warning is only passed on, for the reader to weigh.
  const safeguards = { exclusions, warnings: new Warnings([]), allowed: new Set<string>(), carve: false };
  const rules = [
    exclusions.all.map(({ id, subdomains }) => [id, subdomains]),
    warnings.lists.map(({ name, version }) => [name, version]),
  ];
  return {
    basis: digestOf(JSON.stringify(rules)),
    examine(value) {
      const { objections, pieces } = screen(safeguards, value);
      const warningLists = warnings.about(checkedValueOf(value.type, value)).map(({ list }) => list);
      return { isExcluded: objections.length > 0, pieces, warningLists };
    },
  };
}

/** Gives the feed time up to which the owner's collection may be read. */
export const reviewCollection = (scope: Scope) => reviewForCopy(scope, reviewerIn);

/** The same for a poll of TAXII 1.1, whose window is known to reach `needed`. */
export const reviewPoll = (scope: Scope, needed?: Stamp) => reviewForPoll(scope, reviewerIn, needed);
