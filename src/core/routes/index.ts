export { bodyBytes, discardBody, parseJson, readJson } from "./body.ts";
export { download } from "./download.ts";
export {
  acknowledged,
  created,
  listed,
  listedFrom,
  type PageQuery,
  pageFields,
  pageFrom,
  pageQuery,
  saved,
  success,
} from "./paging.ts";
export { Answer, type Call, idParam, type Params, param, type Route, readId, route } from "./route.ts";
