export { findPublication, listPublications, type Publication, packageText } from "./publications.ts";
export { publish } from "./publish.ts";
