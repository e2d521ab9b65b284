export { countDue, type Hit, idsWithWords, type Scopes, searchItems } from "./find.ts";
export { type FileReader, indexSomeItems, ownersWithDueText, readSomeFiles, rebuildIndex } from "./indexing.ts";
export { MAX_SEARCHED_LENGTH } from "./texts.ts";
