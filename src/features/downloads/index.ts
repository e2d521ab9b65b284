export { delayAfter, type Fetchable, fetchFrom, longestDelay } from "./fetch.ts";
export { changedRequest, newRequest, openRequest, requestFields, shownUrl, urlField } from "./request.ts";
