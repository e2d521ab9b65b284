export {
  type ChangedIndicator,
  changedIndicators,
  deletedMembers,
  directoryRevision,
  staysActiveWithout,
} from "./changes.ts";
export { type ContextFilter, contextAfter, contextDigests, saveContext } from "./context.ts";
export {
  entriesOfEvent,
  entriesOfItems,
  entriesWithdrawnBefore,
  type FeedChanges,
  listFeed,
  saveFeedStep,
} from "./feed-entries.ts";
export { heldAfter, heldMembers, saveTold } from "./held.ts";
export { countDepartures, knownMembers, type ListEvent, listEvents, type MemberNews, memberNews } from "./history.ts";
export {
  bestFirst,
  changedPlaces,
  countListedAmong,
  currentMembers,
  type Place,
  type ServedMember,
  servedMembers,
  wholeMembers,
} from "./members.ts";
export { dropUnusedMembers, pruneListHistory } from "./retention.ts";
export { forgetBasis, listState, type MemberChanges, saveStep } from "./state.ts";
