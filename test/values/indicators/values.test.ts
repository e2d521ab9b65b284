import { describe, expect, test } from "vitest";
import { readSummary, trySummary } from "../../../src/values/indicators/indicator-value.ts";
import { hostOfUrl } from "../../../src/values/indicators/normalise.ts";
import { TypeCatalog } from "../../../src/values/indicators/type-catalog.ts";

const types = new TypeCatalog();
const [md5, sha1] = ["ab".repeat(16), "cd".repeat(20)];

/** For each type: what is typed, and what is stored. null is a refusal. */
const SPELLINGS = {
  Address: [
    ["\ufeff 203.0.113.8\u00a0\n", "203.0.113.8"],
    ["203[.]0(.)113[dot]9", "203.0.113.9"],
    ["2001:0DB8:0:0:5:0:0:5", "2001:db8::5:0:0:5"],
    ["2001:db8::9:8:7:6:5", "2001:db8:0:9:8:7:6:5"],
    ["::FFFF:CB00:7105", "203.0.113.5"],
    ["::203.0.113.5", "::cb00:7105"],
    ["203.0.113.07", null],
    ["203.0.113", null],
    ["203.0.113.1:53", null],
    ["fe80::1%eth0", null],
  ],
  Host: [
    ["WWW.Lure[.]Example.", "www.lure.example"],
    ["bücher.example", "xn--bcher-kva.example"],
    ["_sip._tcp.lure.example", "_sip._tcp.lure.example"],
    [`${"x".repeat(63)}.example`, `${"x".repeat(63)}.example`],
    [`${"x".repeat(64)}.example`, null],
    ["printer", null],
    ["203.0.113.4", null],
    ["lure.0x7f", null],
    ["*.lure.example", null],
    ["lure.example/path", null],
    ["lüre.example%2f", null],
  ],
  URL: [
    ["HXXPS[://]Lure[.]Example:443/Pay/../Now?Q=%2f#Top", "https://lure.example/Pay/../Now?Q=%2f#Top"],
    ["http://lure.example:8443", "http://lure.example:8443"],
    ["ftp://User:Pass@Bücher.example:21/Ä", "ftp://User:Pass@xn--bcher-kva.example/Ä"],
    ["http://[2001:0DB8::0:1]/x", "http://[2001:db8::1]/x"],
    ["http://0xCB007105/x", "http://0xcb007105/x"],
    ["http://203.0.113.999/x", null],
    ["http://lure.example:70000/", null],
    ["lure.example/x", null],
    ["http://lure.example/a\tb", null],
  ],
  EmailAddress: [
    ["First.Last+Tag[at]Lure[.]Example", "first.last+tag@lure.example"],
    ["two@signs@lure.example", null],
    ["nobody@nowhere", null],
  ],
  File: [
    [`${sha1} : ${md5}`, `${md5} : ${sha1}`.toUpperCase()],
    [`${md5} : ${"ef".repeat(16)}`, null],
    [`${md5}0`, null],
  ],
  CIDR: [
    ["203.0.113[.]77/27", "203.0.113.64/27"],
    ["2001:DB8:FFFF::1/35", "2001:db8:e000::/35"],
    ["::ffff:203.0.113.77/120", "203.0.113.0/24"],
    ["0.0.0.0/0", "0.0.0.0/0"],
    ["203.0.113.0/024", null],
    ["203.0.113.0/33", null],
    ["203.0.113.0", null],
  ],
  ASN: [
    ["as 64511", "ASN64511"],
    ["2.3", "ASN131075"],
    ["1.65536", null],
    ["ASN4294967296", null],
  ],
  Mutex: [
    [" Local\\hxxp[.]Lock ", "Local\\hxxp[.]Lock"],
    ["two\nlines", null],
    ["\u200b", null],
  ],
  "Registry Key": [
    ["hkcu\\Software\\Lure\\", "HKEY_CURRENT_USER\\Software\\Lure :  : REG_NONE"],
    ["HKLM:\\Run : Updater : reg_sz", "HKEY_LOCAL_MACHINE\\Run : Updater : REG_SZ"],
    ["HKLM\\Run :   : REG_SZ", "HKEY_LOCAL_MACHINE\\Run :  : REG_SZ"],
    ["Software\\Lure", null],
  ],
};

describe.each(Object.entries(SPELLINGS))("%s", (name, spellings) => {
  test.each(spellings)("%j is stored as %j", (typed, stored) => {
    expect(trySummary(types.named(name), typed)?.summary ?? null).toBe(stored);
    if (stored) expect(readSummary(types.named(name), stored).summary).toBe(stored);
  });
});

test("letter case tells two URLs or mutexes apart, and two registry keys not", () => {
  const same = (type, one, other) =>
    readSummary(types.named(type), one).keys[0] === readSummary(types.named(type), other).keys[0];
  expect(same("URL", "http://lure.example/aB", "http://lure.example/Ab")).toBe(false);
  expect(same("Mutex", "lock", "Lock")).toBe(false);
  expect(same("Mutex", `${"x".repeat(500)}1`, `${"x".repeat(500)}2`)).toBe(false);
  expect(same("Registry Key", "HKLM\\RUN : A", "hkey_local_machine\\run : a")).toBe(true);
});

test("a URL's host is the one that a browser would go to", () => {
  const hosts = ["http://bank.example@lure.example/", "http://0xcb007105/", "http://[::ffff:cb00:7105]/"].map(
    hostOfUrl,
  );
  expect(hosts).toEqual(["lure.example", "203.0.113.5", "203.0.113.5"]);
});
