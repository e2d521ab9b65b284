export { type Network, networkOwner, requireNetwork, serversNetwork, tryNetwork } from "./access.ts";
export { forgetAll, forgetClient, forgetOldTraffic } from "./forget.ts";
export { type RecordedHit, recordedHits, recordHits } from "./hunts.ts";
export {
  dropNews,
  followedOwners,
  followOwner,
  newsOf,
  ownersWithTraffic,
  saveMatches,
  unmatched,
  waitingNews,
} from "./news.ts";
export { type Recalled, recall, remembersTraffic, type TrafficQuestion } from "./recall.ts";
export { markLog, marksOfLog, remember } from "./remember.ts";
