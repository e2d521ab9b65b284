import { expect, test } from "vitest";
import { SortedRuns } from "../../../src/features/imports/reading/sorted-runs.ts";
import { range } from "../../support/helpers.ts";

const host = (key, more) => ({ kind: "indicator", value: { keys: [key] }, ...more });
const scattered = (count) => range(count).map((index) => host(`host-${(index * 7919) % 5003}`));

/** The places of the records, in the order in which they come out. */
function orderOf(records, maxBytes = 10_000_000) {
  const runs = new SortedRuns(maxBytes);
  return [...records.flatMap((record, place) => runs.add(record, String(place)) ?? []), ...runs.end()].map(Number);
}

function sorted(records, from, to) {
  const keyAt = (place) => records[place].value.keys[0];
  const places = range(to - from).map((index) => from + index);
  return places.sort((one, other) => (keyAt(one) < keyAt(other) ? -1 : Number(keyAt(one) > keyAt(other))));
}

test("a long run is sorted by key, and the records of one value keep their order", () => {
  const records = scattered(12_000);
  expect(orderOf(records)).toEqual(sorted(records, 0, 12_000));
});

test("a short file, or one with too little memory, keeps its order", () => {
  expect(orderOf(scattered(9999))).toEqual(range(9999));
  for (const maxBytes of [0, 100_000]) expect(orderOf(scattered(12_000), maxBytes)).toEqual(range(12_000));
});

test.each([
  ["a group", { kind: "group" }],
  ["a File with two hashes", host("a", { value: { keys: ["a", "b"] } })],
  ["a link", host("a", { links: [{ xid: "case" }] })],
  ["a version", host("a", { origin: { id: "x", version: 1 } })],
  ["a new label", host("a", { labels: [{ name: "Ours", color: "ff0000" }] })],
  ["an attribute's new label", host("a", { attributes: [{ labels: [{ name: "Ours", description: "" }] }] })],
])("nothing moves past %s", (_, fixed) => {
  const records = [...scattered(10_000), fixed, ...scattered(3)];
  expect(orderOf(records)).toEqual([...sorted(records, 0, 10_000), 10_000, 10_001, 10_002, 10_003]);
});
