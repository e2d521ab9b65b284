import fc from "fast-check";
import { expect, test } from "vitest";
import { idIn, uuidOf } from "../../../src/formats/stix/indicator.ts";
import { stix1Package } from "../../../src/formats/stix/write-stix1.ts";
import { stix2Indicator } from "../../../src/formats/stix/write-stix2.ts";
import { readSummary } from "../../../src/values/indicators/indicator-value.ts";
import { TypeCatalog } from "../../../src/values/indicators/type-catalog.ts";
import { parseXml } from "../../support/xml.ts";

const BASE = "9b2e6c1d-47aa-4e03-b5f8-0123456789ab";
const [MD5, SHA256] = ["A".repeat(32), "B".repeat(64)];
const catalog = new TypeCatalog([
  { name: "Bank's", branch: "banks", entity: "bank", labels: ["IBAN", "BIC", "Holder"], casePreference: "sensitive" },
]);

function indicator(typeName, text, rest = {}) {
  const type = catalog.named(typeName);
  const times = { dateAdded: Date.UTC(2026, 2, 1), changedAt: Date.UTC(2026, 2, 2) * 1000 + 1 };
  const metadata = { state: "live", level: 0, tags: [], labels: [] };
  return { uuid: uuidOf(BASE, 42), type, ...readSummary(type, text), ...times, ...metadata, ...rest };
}

const host = (rest) => indicator("Host", "bad.example", rest);
const asXml = (one) => parseXml(stix1Package([one]).markup);
const asJson = (one) => JSON.parse(JSON.stringify(stix2Indicator(one)));

test.for([
  ["Address", "192.0.2.1", "[ipv4-addr:value = '192.0.2.1']", { category: "ipv4-addr" }, ["192.0.2.1"]],
  ["Address", "2001:db8::1", "[ipv6-addr:value = '2001:db8::1']", { category: "ipv6-addr" }, ["2001:db8::1"]],
  ["CIDR", "2001:db8::/32", "[ipv6-addr:value = '2001:db8::/32']", { category: "cidr" }, ["2001:db8::/32"]],
  ["EmailAddress", "a@b.example", "[email-addr:value = 'a@b.example']", { category: "e-mail" }, ["a@b.example"]],
  ["Host", "bad.example", "[domain-name:value = 'bad.example']", { type: "FQDN" }, ["bad.example"]],
  ["URL", "http://b.example/'", "[url:value = 'http://b.example/\\'']", { type: "URL" }, ["http://b.example/'"]],
  [
    "File",
    `${MD5} : ${SHA256}`,
    `[file:hashes.MD5 = '${MD5.toLowerCase()}' OR file:hashes.'SHA-256' = '${SHA256.toLowerCase()}']`,
    { "xsi:type": "FileObj:FileObjectType" },
    ["MD5", MD5, "SHA256", SHA256],
  ],
  ["ASN", "AS64496", "[autonomous-system:number = 64496]", { "xsi:type": "ASObj:ASObjectType" }, ["64496"]],
  ["Mutex", "Global\\x", "[mutex:name = 'Global\\\\x']", { named: "true" }, ["Global\\x"]],
  ["Registry Key", "HKU", "[windows-registry-key:key = 'HKEY_USERS']", {}, ["HKEY_USERS"]],
  [
    "Registry Key",
    "HKU\\A\\B : x : REG_SZ",
    "[windows-registry-key:key = 'HKEY_USERS\\\\A\\\\B' AND windows-registry-key:values[*].name = 'x']",
    {},
    ["A\\B", "HKEY_USERS", "x", "REG_SZ"],
  ],
  [
    "User Agent",
    "A/1 (b, c)",
    "[network-traffic:extensions.'http-request-ext'.request_header.'User-Agent' = 'A/1 (b, c)']",
    {},
    ["A/1 (b, c)"],
  ],
  [
    "Bank's",
    "DE1 : : Eve",
    "[x-threatkeep-custom:kind = 'Bank\\'s' AND x-threatkeep-custom:value1 = 'DE1' AND x-threatkeep-custom:value3 = 'Eve']",
    { "xsi:type": "CustomObj:CustomObjectType" },
    ["DE1", "Eve"],
  ],
])("the %s %s has its pattern and its CybOX object", ([type, text, pattern, attributes, values]) => {
  expect(asJson(indicator(type, text)).pattern).toBe(pattern);
  const properties = asXml(indicator(type, text)).one("Properties");
  expect(properties.attributes).toMatchObject(attributes);
  const compared = properties.all().filter((element) => element.attributes.condition === "Equals");
  expect(compared.map((element) => element.text)).toEqual(values);
});

test("no value can end its string early or change what a pattern means", () => {
  const pieces = fc.constantFrom("\\", "'", "]", " OR ", "[", "x", '"', "$&", "é");
  const survives = (value) => {
    const [, quoted] = /^\[mutex:name = '((?:[^'\\]|\\['\\])*)'\]$/.exec(
      asJson(indicator("Mutex", `a${value}z`)).pattern,
    );
    return quoted.replace(/\\(.)/g, "$1") === `a${value}z`;
  };
  fc.assert(fc.property(fc.string({ unit: pieces }), survives), { seed: 1, numRuns: 300 });
});

test("a value that holds CybOX's list delimiter stays one value", () => {
  const { text, attributes } = asXml(indicator("Mutex", "a##comma##b##list0##")).one("Name");
  expect(text.split(attributes.delimiter ?? "##comma##")).toEqual(["a##comma##b##list0##"]);
});

test("scores, tags, labels and the description reach both versions", () => {
  const full = host({ rating: 3.5, confidence: 70, description: "C2 <new>", tags: ["a"], labels: ["Legal"], level: 1 });
  expect(asJson(full)).toEqual({
    type: "indicator",
    spec_version: "2.1",
    id: "indicator--9b2e6c1d-47aa-4e03-b5f8-00000000002a",
    created: "2026-03-01T00:00:00.000000Z",
    valid_from: "2026-03-01T00:00:00.000000Z",
    modified: "2026-03-02T00:00:00.000001Z",
    name: "bad.example",
    description: "C2 <new>",
    pattern: "[domain-name:value = 'bad.example']",
    pattern_type: "stix",
    labels: ["a"],
    confidence: 70,
    object_marking_refs: ["marking-definition--34098fce-860f-48ae-8e50-ebd3cc5e41da"],
    x_threatkeep_rating: 3.5,
    x_threatkeep_security_labels: ["Legal"],
  });
  const xml = asXml(full).one("Indicator");
  expect(xml.children.map(({ name }) => name).join()).toBe(
    "Title,Description,Observable,Likely_Impact,Handling,Confidence",
  );
  expect(xml.texts("Description")).toEqual(["C2 <new>", "3.5", "70"]);
  expect([xml.texts("Keyword"), xml.texts("Statement")]).toEqual([["a"], ["Legal"]]);
});

test.for([
  [0, 0, "None"],
  [1.9, 29, "Low"],
  [2, 30, "Medium"],
  [3.9, 69, "Medium"],
  [4, 70, "High"],
])("a rating of %d and a confidence of %d are %s", ([rating, confidence, grade]) => {
  const xml = asXml(host({ rating, confidence }));
  expect(["Likely_Impact", "Confidence"].map((name) => xml.one(name).one("Value").text)).toEqual([grade, grade]);
});

test.for([
  ["Legal", 0, undefined],
  ["TLP:CLEAR", 0, "WHITE"],
  ["TLP:AMBER", 2, "AMBER"],
  ["TLP:AMBER+STRICT", 3, "RED"],
])("the label %s of level %d is marked %s", ([label, level, color]) => {
  expect(asXml(host({ labels: [label], level })).one("Marking_Structure").attributes.color).toBe(color);
});

test("a date added that is still to come keeps the times in the order that STIX requires", () => {
  const stix = asJson(host({ dateAdded: Date.UTC(2030, 0), state: "ended" }));
  expect([stix.modified, stix.valid_until]).toEqual([stix.created, "2030-01-01T00:00:00.001000Z"]);
});

test("a known end goes out for a live indicator, and not for one that has ended sooner", () => {
  const validUntil = Date.UTC(2026, 5, 1);
  expect(["live", "ended", "deleted"].map((state) => asJson(host({ state, validUntil })).valid_until)).toEqual([
    "2026-06-01T00:00:00.000000Z",
    "2026-03-02T00:00:00.000001Z",
    undefined,
  ]);
});

test("a block with a hole matches only what remains of it", () => {
  const cut = indicator("CIDR", "192.0.2.0/30", { pieces: ["192.0.2.0/31", "192.0.2.3/32"] });
  expect(asJson(cut).pattern).toBe("[ipv4-addr:value = '192.0.2.0/31' OR ipv4-addr:value = '192.0.2.3/32']");
  const composition = asXml(cut).one("Observable_Composition");
  expect([composition.attributes.operator, composition.texts("Address_Value")]).toEqual(["OR", cut.pieces]);
});

test("a UUID leads back to its row, and another installation's leads nowhere", () => {
  const others = [uuidOf(BASE.replace("9", "8"), 42), `${BASE.slice(0, -12)}-00000000001`, "42", ""];
  expect(idIn(BASE, uuidOf(BASE, 42).toUpperCase())).toBe(42);
  expect(others.filter((uuid) => idIn(BASE, uuid) !== undefined)).toEqual([]);
});
