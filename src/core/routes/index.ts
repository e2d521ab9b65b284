export { bodyBytes, discardBody, parseJson, readJson, readWholeBody } from "./body.ts";
export { clearedIn, clearing, createLinked, createQuery, requireUnlessPartial, updateQuery } from "./changes.ts";
export { costOf } from "./cost.ts";
export { download } from "./download.ts";
export {
  GROUP_PATH,
  groupIn,
  INDICATOR_PATH,
  indicatorAt,
  indicatorIn,
  locateItem,
  type NarrowedList,
  type Narrowing,
  narrowedList,
} from "./items.ts";
export { listed, listedFrom, type PageQuery, pageFields, pageFrom, pageQuery } from "./paging.ts";
export { filterFields, type Includes, type ItemQuery, includeFields, includesFrom, itemQuery } from "./queries.ts";
export { atMostOnce, dropOldReceipts } from "./receipts.ts";
export {
  Answer,
  accepted,
  type Content,
  created,
  fileOfType,
  plainSuccess,
  type Returns,
  SlicedList,
  saved,
  streamed,
} from "./returns.ts";
export { type Call, idParam, type Locate, type Params, param, type Route, readId, route } from "./route.ts";
