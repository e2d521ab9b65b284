import { expect, test } from "vitest";
import { DistinctValues } from "../../../src/formats/reading/distinct.ts";
import { Address, File, Host } from "../../../src/values/indicators/indicator-types.ts";

const draft = (type, ...keys) => ({ type, value: { keys } });

test("each of many similar values is new once", () => {
  const distinct = new DistinctValues();
  const drafts = Array.from({ length: 200_000 }, (_, at) =>
    draft(Address, `10.${at >> 16}.${(at >> 8) & 255}.${at & 255}`),
  );
  const countNew = () => drafts.filter((one) => distinct.add(one)).length;
  expect([countNew(), countNew()]).toEqual([200_000, 0]);
});

test("a file is known by any of its hashes, and only as a file", () => {
  const distinct = new DistinctValues();
  const drafts = [draft(File, "a"), draft(File, "a", "b"), draft(File, "b"), draft(Host, "b")];
  expect(drafts.map((one) => distinct.add(one))).toEqual([true, false, false, true]);
});
