import { expect, test } from "vitest";
import { sliceStarts } from "../../../src/core/claims/drafts/slices.ts";

test.each([
  ["distinct names are cut evenly", "a b c d e", [0, 2, 4]],
  ["a repeat inside a slice changes nothing", "a a c d e", [0, 2, 4]],
  ["a repeat keeps all that lies between in one slice", "a b c d e c f g", [0, 2, 6]],
  ["one of a record's names is enough", "a b c dz e f gz h", [0, 2, 7]],
  ["the first and the last make one slice", "a b c d e a", [0]],
])("%s", (_, records, starts) => {
  const names = records.split(" ").map((record) => [...record]);
  expect(sliceStarts(names, 2)).toEqual(starts);
});
