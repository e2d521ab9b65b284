import { expect, test } from "vitest";
import { announcedEnd } from "../../../src/core/claims/rules/validity.ts";

test.for([
  ["a later end waits until halfway", 300, 200, 149, { validUntil: 200, dueAt: 150 }],
  ["a later end goes out from halfway", 300, 200, 150, { validUntil: 300 }],
  ["a sooner end goes out at once", 180, 200, 101, { validUntil: 180 }],
  ["a first end goes out at once", 300, null, 101, { validUntil: 300 }],
  ["so does the loss of an end", null, 200, 101, { validUntil: null }],
])("%s", ([, end, validUntil, now, expected]) => {
  expect(announcedEnd(end, { at: 100, validUntil }, now)).toEqual(expected);
});
