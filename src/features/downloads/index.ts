export { delayAfter, type Fetchable, fetchFrom } from "./fetch.ts";
export { changedRequest, newRequest, openRequest, requestFields, shownUrl, urlField } from "./request.ts";
