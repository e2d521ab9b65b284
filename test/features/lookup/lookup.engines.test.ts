import { expect, test } from "vitest";
import { enc, range, record } from "../../support/helpers.ts";
import { label } from "../../support/lists.ts";
import { sharedServer, tempFile } from "../../support/server.ts";

const server = await sharedServer();

const brief = ({ matches }) => matches.map(({ via, summary }) => `${via} ${summary}`);
const found = async (user, value, query) => brief((await user.client.lookup([value], query))[0]);

test("an IPv6 address is found in its long form, though it is stored short", async () => {
  const analyst = await server.org();
  const long = "2001:0DB8:0007:0000:0000:0000:0000:0042";
  const { address } = await analyst.post("/v2/indicators/addresses", { ip: long, rating: 4, confidence: 80 });
  const [summary, type, ownerName] = ["2001:db8:7::42", "Address", analyst.owner];
  expect(await analyst.client.lookup([long])).toEqual([
    {
      value: long,
      type,
      summary,
      matches: [
        { id: address.id, type, summary, ownerName, rating: 4, confidence: 80, verdict: "malicious", via: "exact" },
      ],
      warnings: [],
    },
  ]);
});

test("a value matches exactly, by block, by parent domain and by host, the closest first", async () => {
  const analyst = await server.org();
  for (const host of ["bad-host.com", "cdn.bad-host.com"]) await analyst.host(host);
  for (const Block of ["198.51.100.0/25", "198.51.0.0/16", "2001:db8:bad::/48", "203.0.113.9/32"]) {
    await analyst.indicator("cidrBlocks", { Block });
  }
  await analyst.indicator("addresses", { ip: "198.51.100.7" });
  await analyst.indicator("urls", { text: "https://bad-host.com/Pay" });
  const blocks = ["cidr 198.51.100.0/25", "cidr 198.51.0.0/16"];
  const cases = {
    " BAD-host[.]com. ": ["exact bad-host.com"],
    "a.cdn.bad-host.com": ["parentDomain cdn.bad-host.com", "parentDomain bad-host.com"],
    "notbad-host.com": [],
    "bad-host.com.example.org": [],
    "hxxps://bad-host[.]com/Pay": ["exact https://bad-host.com/Pay", "host bad-host.com"],
    "bad-host.com/Pay": ["exact https://bad-host.com/Pay", "host bad-host.com"],
    "https://bad-host.com/pay": ["host bad-host.com"],
    "https://bad-host.com@example.org/": [],
    "boss@mail.bad-host.com": ["parentDomain bad-host.com"],
    "boss@bad-host.com": ["host bad-host.com"],
    "198.51.100.7:443": ["exact 198.51.100.7", ...blocks],
    "::ffff:198.51.100.127": blocks,
    "198.51.100.128": ["cidr 198.51.0.0/16"],
    "http://3325256711/x": ["host 198.51.100.7", ...blocks],
    "198.51.100.0/25": ["exact 198.51.100.0/25", "cidr 198.51.0.0/16"],
    "198.50.0.0/15": [],
    "203.0.113.9/32": ["exact 203.0.113.9/32"],
    "203.0.113.9": ["cidr 203.0.113.9/32"],
    "2001:DB8:BAD:1::1": ["cidr 2001:db8:bad::/48"],
    "2001:db8:bae::1": [],
  };
  for (const [value, matches] of Object.entries(cases)) expect(await found(analyst, value), value).toEqual(matches);
  // A large lookup first learns which blocks the owner holds, and must find the same.
  const many = range(60).flatMap(() => Object.keys(cases));
  expect((await analyst.client.lookup(many)).map(brief)).toEqual(many.map((value) => cases[value]));
});

test("every type is found by its value, a custom one too", async () => {
  const analyst = await server.org();
  const [md5, sha1] = ["A".repeat(32), "B".repeat(40)];
  const wallet = { name: "Wallet", branch: "wallets", entity: "wallet", labels: ["Wallet"], casePreference: "lower" };
  await server.admin.post("/v2/admin/indicatorTypes", wallet);
  await analyst.indicator("wallets", { Wallet: "bc1qexample" });
  await analyst.indicator("files", { md5, sha1 });
  await analyst.indicator("asns", { "AS Number": "ASN64500" });
  await analyst.indicator("mutexes", { Mutex: "Global\\Lock" });
  await analyst.indicator("mutexes", { Mutex: "looks-like.com" });
  await analyst.indicator("userAgents", { "User Agent String": "curl/0.0 (evil)" });
  await analyst.indicator("registryKeys", { "Key Name": "HKLM\\Software\\Run" });
  await analyst.indicator("emailAddresses", { address: "boss@bad-host.com" });
  const cases = {
    BC1QEXAMPLE: ["Wallet"],
    [sha1.toLowerCase()]: ["File"],
    [`${md5} : ${sha1}`]: ["File"],
    as64500: ["ASN"],
    "Global\\Lock": ["Mutex"],
    "global\\lock": [],
    "looks-like.com": ["Mutex"],
    "curl/0.0 (evil)": ["User Agent"],
    "hkey_local_machine\\software\\run": ["Registry Key"],
    "Boss <BOSS@bad-host.com>": ["EmailAddress"],
  };
  const lookups = await analyst.client.lookup(Object.keys(cases));
  expect(lookups.map(({ matches }) => matches.map(({ type }) => type))).toEqual(Object.values(cases));
});

test("a lookup spans the caller's owners, and finds nothing that they cannot see", async () => {
  await server.set("privateIndicatorsEnabled", true);
  const [analyst, partner, stranger] = [await server.org(), await server.org(), await server.org()];
  const circle = await server.community([analyst, "reader", "amber"], [partner, "editor", "red"]);
  const inCircle = `?owner=${enc(circle)}`;
  for (const user of [analyst, stranger]) await user.host("shared.com");
  await partner.host("shared.com", {}, inCircle);
  await partner.host("private.com", { privateFlag: true }, inCircle);
  await partner.post(`${await partner.host("red.com", {}, inCircle)}/${label("TLP:RED")}${inCircle}`);
  const owners = async (user, value, query) =>
    (await user.client.lookup([value], query))[0].matches.map(({ ownerName }) => ownerName);

  expect(await owners(analyst, "shared.com")).toEqual([analyst.owner, circle]);
  expect(await owners(analyst, "shared.com", { owner: circle })).toEqual([circle]);
  expect(await owners(server.admin, "shared.com")).toEqual([analyst.owner, stranger.owner, circle]);
  const { lookup } = await analyst.post("/v2/lookup", { values: ["shared.com"], owner: circle });
  expect(lookup[0].matches).toHaveLength(1);
  for (const value of ["private.com", "www.red.com"]) {
    expect([await owners(partner, value), await owners(analyst, value)]).toEqual([[circle], []]);
  }
  await analyst.refused(403, "POST", "/v2/lookup", { values: ["shared.com"], owner: stranger.owner });
});

test("an inactive indicator is found only on request", async () => {
  const analyst = await server.org();
  await analyst.host("old.com", { active: false });
  expect(await found(analyst, "old.com")).toEqual([]);
  const [{ matches }] = await analyst.client.lookup(["old.com"], { includeInactive: true });
  expect(matches).toMatchObject([{ summary: "old.com", active: false }]);
});

test("an unreadable value fails nothing, and too many values are refused", async () => {
  const analyst = await server.org();
  await analyst.batch(range(3).map((index) => record(`h${index}.com`)));
  await analyst.indicator("mutexes", { Mutex: "m" });
  const odd = ["", "?!", null, 7, { a: 1 }, "a\0b", "\ud800", "x".repeat(100_000), "http://[", "1.2.3.4/99"];
  const lookups = await analyst.client.lookup([...odd, "h1.com"]);
  expect(lookups.map(({ value }) => value)).toEqual([...odd, "h1.com"]);
  expect(lookups.map(({ matches }) => matches.length)).toEqual([...odd.map(() => 0), 1]);

  const values = range(10_000).map((index) => `h${9999 - index}.com`);
  const all = await analyst.client.lookup(values);
  expect(all.map(({ summary }) => summary)).toEqual(values);
  expect(all.flatMap(brief)).toEqual(["exact h2.com", "exact h1.com", "exact h0.com"]);
  expect(await analyst.refused(400, "POST", "/v2/lookup", { values: [...values, "x"] })).toMatch(/limit of 10000/);
  expect(await analyst.refused(400, "POST", "/v2/lookup", { values: "h1.com" })).toMatch(/values must be a list/);
});

test("the command takes values, or a file as Notepad saves it", async () => {
  const analyst = await server.org();
  await analyst.host("from-cli.com");
  const { stdout } = await server.runHere("lookup", "www.from-cli.com", "10.1.2.3", "--owner", analyst.owner);
  expect(stdout).toMatch(/www\.from-cli\.com +from-cli\.com +Host +parentDomain/);
  expect(stdout).toMatch(/10\.1\.2\.3 +none +Address +Private ranges/);

  const lines = ["\ufeff# today", "from-cli[.]com", "", ...range(10_000).map((index) => `n${index}.org`)];
  const lookups = await server.cli("lookup", "--file", tempFile("a.txt", Buffer.from(lines.join("\r\n"), "utf16le")));
  expect([lookups.length, lookups.flatMap(brief)]).toEqual([10_001, ["exact from-cli.com"]]);
  expect((await server.runHere("lookup")).stderr).toMatch(/Give the values/);
});

test("a front page is found with or without its final slash, and the spelling that was asked for comes first", async () => {
  const analyst = await server.org();
  const add = (text) => analyst.post("/v2/indicators/urls", { text });
  const pathOf = (url) => `/v2/indicators/urls/${enc(url)}`;
  const [bare, slashed] = ["https://front.example", "https://front.example/"];
  await add(bare);
  await add("https://front.example/page");
  expect(await found(analyst, slashed)).toEqual([`exact ${bare}`]);
  expect((await analyst.put(pathOf(slashed), { rating: 2 })).url).toMatchObject({ text: bare, rating: 2 });
  expect(await found(analyst, "https://front.example/page/")).toEqual([]);
  await analyst.refused(404, "GET", pathOf("https://front.example/page/"));

  await add(slashed);
  expect(await found(analyst, slashed)).toEqual([`exact ${slashed}`, `exact ${bare}`]);
  for (const url of [bare, slashed]) expect((await analyst.get(pathOf(url))).url.text).toBe(url);
  await analyst.delete(pathOf(bare));
  expect((await analyst.get(pathOf(bare))).url.text).toBe(slashed);
});
