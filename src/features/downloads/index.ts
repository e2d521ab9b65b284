export { addressGuard, delayAfter, type Fetchable, fetchFrom, longestDelay } from "./fetch.ts";
export {
  changedRequest,
  checkReachable,
  newRequest,
  openRequest,
  requestFields,
  shownUrl,
  urlField,
} from "./request.ts";
