import { expect, test } from "vitest";
import { isForMisp } from "../../../src/api/misp/keys.ts";
import { Asked } from "../../../src/api/misp/request/asked.ts";
import { fitsPattern, NEVER, readPeriod, readTerms } from "../../../src/api/misp/request/parameters.ts";
import { readArguments, splitPath } from "../../../src/api/misp/request/path.ts";
import { readSearch } from "../../../src/api/misp/search/read-search.ts";
import { MISP_CATEGORIES, MISP_TYPES } from "../../../src/formats/misp/describe-types.ts";

const NOW = Date.parse("2026-03-10T12:00:00Z");
const at = (time) => Date.parse(time) / 1000;
const searchOf = (fields, subject = "attributes") => readSearch(new Asked([fields], NOW), subject).search;

test.for([
  ["/events/view/7.json?x=1", ["7"], {}],
  ["//api/event_reports/index/event_id:7/", [], { event_id: "7" }],
  ["/events/view/7/deleted[]:0/deleted%5B%5D:1", ["7"], { deleted: ["0", "1"] }],
  ["/attributes/restSearch/json/tags:tlp;red/value:2001:db8::1", ["json"], { tags: "tlp:red", value: "2001:db8::1" }],
  ["/attributes/restSearch/value:%.example", [], { value: "%.example" }],
  ["/attributes/restSearch/value:a%2Fb%3Bc.json", [], { value: "a/b;c.json" }],
])("the path %s", ([target, positional, named]) => {
  expect(readArguments(splitPath(target).segments.slice(1))).toEqual({ positional, named });
});

test.for([
  ["GET", "/servers/getVersion", {}, true],
  ["GET", "/tags/index", { authorization: "key" }, true],
  ["GET", "/tags", { "x-misp-auth": "key" }, true],
  ["POST", "/tags/attachTagToObject", {}, true],
  ["GET", "/tags/index", { accept: "application/json" }, false],
  ["GET", "/feeds", { authorization: "Basic AAAA" }, false],
  ["GET", "/events/view/7", { accept: "text/html,*/*" }, false],
  ["GET", "/metrics", { authorization: "token" }, false],
  ["GET", "/v2/tags", { authorization: "key" }, false],
])("%s %s with %j is for MISP's API: %s", ([method, url, headers, expected]) => {
  expect(isForMisp({ method, url, headers })).toBe(expected);
});

test.for([
  ["a||b&&!c", { any: ["a", "b"], none: ["c"] }],
  [["a||b", "!c", 7], { any: ["a||b", "7"], none: ["c"] }],
  [
    { AND: ["a"], NOT: "!b", OR: [] },
    { all: ["a"], none: ["!b"] },
  ],
  [[""], { any: [""] }],
])("the list %j", ([given, expected]) => {
  expect(readTerms("tags", given)).toEqual({ any: [], all: [], none: [], ...expected });
});

test.for([
  [1772400000.75, { from: 1772400000 }],
  ["0", { from: 0 }],
  ["7d", { from: at("2026-03-03T12:00:00Z") }],
  ["2 weeks ago", { from: at("2026-02-24T12:00:00Z") }],
  ["Mon Mar  2 10:00:00 UTC 2026", { from: at("2026-03-02T10:00:00Z") }],
  [["1h", "2026-03-01"], { from: at("2026-03-01"), to: at("2026-03-10T11:00:00Z") }],
  [[null, "45s"], { to: at("2026-03-10T11:59:15Z") }],
  ["constructor", NEVER],
  [["7d", "whenever"], NEVER],
])("the time %j", ([given, expected]) => {
  expect(readPeriod("timestamp", given, NOW)).toEqual(expected);
});

test("`timestamp` is that of the records searched, and sorts them unless an order is given", () => {
  const order = { by: "timestamp", descending: false };
  expect(searchOf({ timestamp: 5 })).toMatchObject({
    attributeTimestamp: { from: 5 },
    eventTimestamp: undefined,
    order,
  });
  expect(searchOf({ timestamp: 5, event_timestamp: [9, 1], order: "Event.id DESC" }, "events")).toMatchObject({
    eventTimestamp: { from: 5, to: 9 },
    order: { by: "id", descending: true },
  });
  expect(searchOf({ order: "nonsense" }).order).toBeUndefined();
  expect(() => searchOf({ order: "Event.date desc" })).toThrow('"Event.date desc"');
});

test("0 is a filter, and a flag takes any of its forms", () => {
  expect(searchOf({ to_ids: "0", published: false, deleted: [0, 1] })).toMatchObject({
    toIds: false,
    published: false,
    deleted: "both",
  });
  expect(searchOf({ to_ids: [0, 1], deleted: "only" })).toMatchObject({ toIds: undefined, deleted: "only" });
  expect(searchOf({ value: "%lure%", searchall: true })).toMatchObject({ text: "lure" });
  expect(() => searchOf({ to_ids: "maybe" })).toThrow("to_ids must be 0 or 1.");
});

test("a filter that is not applied is refused by its name, and a flag that changes nothing is not", () => {
  expect(() => searchOf({ sharinggroup: [3], vaule: "typo.example" })).toThrow('"sharinggroup", "vaule"');
  expect(() => searchOf({ distribution: 0 })).toThrow('"distribution"');
  expect(() => searchOf({ object_name: "file" }, "events")).toThrow('"object_name"');
  expect(searchOf({ includeProposals: 1, score: 30, sharinggroup: null, someNewSwitch: 0, limit: "5" }).limit).toBe(5);
});

test("a tag's pattern has its wildcards anywhere", () => {
  const fitting = ["TLP:amber", "tlp:%", "%amber", "t%:%r", "%"].filter((one) => fitsPattern("tlp:amber", one));
  const others = ["tlp", "%red", "tlp:amber%r", "a%"].filter((one) => fitsPattern("tlp:amber", one));
  expect([fitting.length, others]).toEqual([5, []]);
});

test("each of MISP's types may be in its default category", () => {
  expect([MISP_TYPES.size, MISP_CATEGORIES.size]).toEqual([194, 16]);
  expect([...MISP_TYPES].filter(([type, { category }]) => !MISP_CATEGORIES.get(category).includes(type))).toEqual([]);
  expect([...MISP_CATEGORIES.values()].flat().filter((type) => !MISP_TYPES.has(type))).toEqual([]);
});
