import { expect, test } from "vitest";
import { canPass, listFormats, matchingOf } from "../../../src/formats/block-lists/index.ts";
import { Address, Cidr, File, Host, Url, UserAgent } from "../../../src/values/indicators/indicator-types.ts";
import { entryOf, listIn } from "../../support/seeding/list-entries.ts";

test.each(
  [
    ["panos-url", Url, "https://user:pw@lure.example:8443/a%20b/x.exe#top", "lure.example:8443/a%20b/x.exe\n"],
    ["panos-url", Url, "https://front.example", "front.example/\n"],
    ["panos-url", Url, "http://lure.example/a b\u2028c?q=ü", "lure.example/a%20b%E2%80%A8c?q=%C3%BC\n"],
    ["panos-url", Host, "lure.example", "lure.example/\n"],
    ["wazuh", Address, "192.0.2.1", "192.0.2.1:Address\n"],
    ["wazuh", Address, "2001:db8::1", '"2001:db8::1":Address\n'],
    ["wazuh", Cidr, "192.0.2.0/24", "192.0.2.:CIDR\n"],
    ["wazuh", Cidr, "198.18.0.0/15", "198.18.:CIDR\n198.19.:CIDR\n"],
    ["wazuh", Cidr, "192.0.2.6/31", "192.0.2.6:CIDR\n192.0.2.7:CIDR\n"],
    ["wazuh", Cidr, "2001:db8::1/128", '"2001:db8::1":CIDR\n'],
    ["wazuh", Url, "http://lure.example/a", '"http://lure.example/a":URL\n'],
    ["unbound", Host, "lure.example", 'local-zone: "lure.example." always_nxdomain\n'],
    ["suricata-dataset", Host, "lure.example", "bHVyZS5leGFtcGxl\n"],
    ["zeek", Url, "http://lure.example/a%20b/%C3%BC?%2541", "lure.example/a b/ü?%41\tIntel::URL\tthreatkeep\n"],
    [
      "zeek",
      Url,
      "http://lure.example/%09%0a%5C/%ff/%e2%80%a8/100%",
      "lure.example/\\x09\\x0a\\x5c/\\xff/\\xe2\\x80\\xa8/100%\tIntel::URL\tthreatkeep\n",
    ],
  ].map(([format, type, value, lines]) => ({ format, type, value, lines })),
)("$format writes $value", ({ format, type, value, lines }) => {
  expect(listFormats[format].obstacle?.(entryOf(type, value))).toBeUndefined();
  expect(listFormats[format].write(entryOf(type, value))).toBe(lines);
});

test.each(
  [
    ["panos-url", Url, "http://lure.example/*", /wildcard/],
    ["panos-url", Url, "http://lure.example/a^b", /wildcard/],
    ["panos-url", Url, "ftp://lure.example/a", /web pages/],
    ["panos-url", Url, "https://files.example/#!a1b2", /whole site/],
    ["panos-url", Url, `http://lure.example/${"ü".repeat(41)}`, /254 characters/],
    ["wazuh", Url, 'http://lure.example/":x', /quotation mark/],
    ["wazuh", Url, `http://lure.example/${"ü".repeat(3000)}`, /6000 bytes/],
    ["wazuh", Cidr, "2001:db8::/64", /IPv6/],
    ["suricata-dataset", UserAgent, "our-firm.com", /host name/],
    ["suricata-dataset", UserAgent, "ü".repeat(383), /765 bytes/],
  ].map(([format, type, value, why]) => ({ format, type, value, why })),
)("$format says why it cannot hold a value: $why", ({ format, type, value, why }) => {
  expect(listFormats[format].obstacle(entryOf(type, value))).toMatch(why);
});

test("wazuh has a line for each hash, in lower case", () => {
  const file = entryOf(File, "", ["A".repeat(32), "", "B".repeat(64)]);
  expect(listFormats.wazuh.write(file)).toBe(`${"a".repeat(32)}:File\n${"b".repeat(64)}:File\n`);
});

test("Wazuh's prefixes add up to exactly the block, whatever its length", () => {
  for (let length = 1; length <= 32; length++) {
    const keys = listIn("wazuh", Cidr, [`128.0.0.0/${length}`]).match(/^[^:]+/gm);
    const sizes = [...new Set(keys)].map((key) => 256 ** (4 - key.split(".").filter(Boolean).length));
    expect(sizes.reduce((sum, size) => sum + size)).toBe(2 ** (32 - length));
    expect("128.0.0.0".startsWith(keys[0])).toBe(true);
  }
});

test("a format says how its consumer matches, and which names it can pass", () => {
  const formats = ["plain", "hosts", "rpz", "unbound", "suricata"];
  expect(formats.map((format) => matchingOf(format, Host))).toEqual(["exact", "exact", "domain", "domain", "domain"]);
  expect(formats.filter((format) => canPass(format, "ours.example"))).toEqual(["rpz", "unbound"]);
  expect(formats.filter((format) => canPass(format, `${"a.".repeat(100)}example`))).toEqual(["unbound"]);
  for (const format of ["panos-url", "suricata", "zeek"]) {
    const { urlKey } = listFormats[format];
    expect(urlKey("https://me@lure.example#top")).toBe(urlKey("http://lure.example/"));
  }
});
