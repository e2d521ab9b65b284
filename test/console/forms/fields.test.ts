import { expect, test } from "vitest";
import { inPlainWords } from "../../../console/src/api/wording.ts";
import { changesIn } from "../../../console/src/forms/field.ts";
import { readNumber, readSize, writeSize } from "../../../console/src/forms/numbers.ts";
import { placeError } from "../../../console/src/forms/problems.ts";

test.for([
  ["2,5", 2.5],
  [" 2.5 ", 2.5],
  ["0,500", 0.5],
  ["25,000", 25_000],
  ["-1,234,567.5", -1_234_567.5],
  ["2,5,1", undefined],
  ["2 5", undefined],
  ["", undefined],
])("%j is the number %s", ([typed, number]) => expect(readNumber(typed)).toBe(number));

test("a size is written without loss", () => {
  const sizes = [0, 1000, 1024, 1_572_864, 2 ** 30];
  expect(sizes.map(writeSize)).toEqual(["0 bytes", "1000 bytes", "1 KB", "1536 KB", "1 GB"]);
  expect(sizes.map(writeSize).map(readSize)).toEqual(sizes);
  expect(["1.5mb", "2 MiB", "7", "5 parsecs"].map(readSize)).toEqual([1_572_864, 2_097_152, 7, undefined]);
});

test("a field that was emptied has changed, and one that was empty all along has not", () => {
  const before = { rating: 3, tags: ["a"], carve: undefined, note: undefined, max: 5 };
  const after = { rating: "", tags: [], carve: false, note: "", max: 5 };
  expect(changesIn(after, before)).toEqual({ rating: "", tags: [] });
});

const fields = [
  { name: "name", label: "Name" },
  { name: "maxLength", label: "Most characters" },
  { name: "securityLabelList", label: "Held back", kind: "selectMany" },
  { name: "maxBodyBytes", label: "Largest body", kind: "bytes" },
];

test.for([
  [
    'maxLength must be a whole number; got 1.5. name must be one line; got "a. name is b".',
    { maxLength: "This must be a whole number.", name: "This must be one line." },
    "",
  ],
  [
    "maxBodyBytes must be a whole number from 65536 to 268435456; got 5.",
    { maxBodyBytes: "This must be a size from 64 KB to 256 MB." },
    "",
  ],
  ["securityLabelList[0] must be short.", { securityLabelList: "This must be short." }, ""],
  ['The feed "myFeed" exists. Choose another.', { name: 'The feed "myFeed" exists. Choose another.' }, ""],
  ["Nothing is left after securityLabelList.", {}, "Nothing is left after “Held back”."],
])("%s", ([message, problems, rest]) => {
  expect(placeError(new Error(message), fields, { name: "MyFeed " })).toEqual({ problems, rest });
});

test("a refusal loses the words that are there for programs", () => {
  expect(inPlainWords("Bad Request: the Host is excluded. Use `force`.")).toBe(
    "The Host is excluded. Use “Force a run”.",
  );
});
