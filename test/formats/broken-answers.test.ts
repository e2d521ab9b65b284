import { expect, test } from "vitest";
import { errorAtEnd, excuseIn, glimpseOf, showsItsEnd, whyOnlyPart } from "../../src/formats/broken-answers.ts";
import { bufferSource } from "../../src/io/bytes.ts";

const sourceOf = (content) =>
  bufferSource(Buffer.from(typeof content === "string" ? content : JSON.stringify(content)));
const glimpse = (content) => glimpseOf(sourceOf(content));
const MANY = "192.0.2.1\n".repeat(1000);

test.for([
  ["Fatal error: database connection lost", true],
  ["ERROR: could not connect to 10.0.0.5\n", true],
  ['Traceback (most recent call last):\n  File "feed.py", line 3\nKeyError: 1\n', true],
  ["<br />\n<b>Warning</b>: query interrupted\n", true],
  ['{"error": "query timed out"}\n', true],
  ["# error: export stopped\n", true],
  ["error.example\n", false],
  ["||login-failed.example^\n", false],
  ["2026-03-01,192.0.2.9,login failed\n", false],
  ['{"ip":"192.0.2.9","reason":"access denied"}\n', false],
  ["# Report any error to us.\n# END 1000 entries\n", false],
])("a list that ends with %j ends with an error: %s", async ([end, isError]) => {
  expect(errorAtEnd(await glimpse(MANY + end)) !== undefined).toBe(isError);
});

test.for([
  ["Rate limit exceeded. See\nhttps://vendor.example/plans\n", true],
  [{ message: "Invalid API key", documentation: "https://vendor.example/docs" }, true],
  [{ message: "ok", error: null, ip: "192.0.2.1" }, false],
  ["# Get an API key for more.\n192.0.2.1\n", false],
  ["ip,api key,comment\n192.0.2.1,x,y\n192.0.2.2,x,y\n", false],
  ["The invalid certificate was served by bad[.]example.", false],
])("%j is an excuse: %s", async ([content, isExcuse]) => {
  expect(excuseIn(await glimpse(content), false) !== undefined).toBe(isExcuse);
});

const UUID = "5f0c1c6e-0000-4000-8000-000000000001";
const objects = Array.from({ length: 500 }, () => ({ type: "indicator" }));

test.for([
  ["a page that says so first", { more: true, objects }, /TAXII/],
  ["a page that says so last", { objects, more: true }, /TAXII/],
  ["a TAXII 1.1 page", '<t:Poll_Response xmlns:t="t" more="true">', /TAXII/],
  ["a manifest", { [UUID]: { info: "An event", Orgc: { name: "A" } } }, /manifest/],
  ["a MISP feed's hashes", `${"a".repeat(32)},${UUID}\n`.repeat(200), /hashes\.csv/],
  ["a last page", { more: false, objects: [{ more: true }] }, /^undefined$/],
  ["a list of hashes", `${"a".repeat(32)}\n`, /^undefined$/],
])("what is only a part is told from what is whole: %s", async ([, content, cause]) => {
  expect(String(await whyOnlyPart(sourceOf(content), await glimpse(content)))).toMatch(cause);
});

test.for([
  ['{\n "list": []\n}', true],
  ["<?xml version='1.0'?>", true],
  ['{"ip": 1}\n{"ip": 2}\n', false],
  ["[Adblock Plus]\n", false],
])("%j shows where it ends: %s", async ([content, shows]) => {
  expect(showsItsEnd(await glimpse(content))).toBe(shows);
});
