// Block-list entries for the tests of the formats, which need no server.
import { listFormats } from "../../../src/formats/block-lists/index.ts";

export const entryOf = (type, summary, parts = [summary]) => ({
  id: 1,
  type,
  summary,
  parts,
  rating: null,
  confidence: null,
  dateAdded: 0,
  lastModified: 0,
});

/** A whole list of values of one type, without those that the format cannot hold. */
export function listIn(formatName, type, values, passedNames = [], hiddenParents = []) {
  const { header, obstacle, write, passThrough } = listFormats[formatName];
  const entries = values.map((value) => entryOf(type, value)).filter((entry) => !obstacle?.(entry));
  return (
    (header?.({ serial: 1 }) ?? "") +
    entries.map(write).join("") +
    (passThrough?.write(passedNames, hiddenParents) ?? "")
  );
}
